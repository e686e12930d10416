// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Options and rates, where upmc differs from Debian's PAPI or that cannot be the oracle. */
#include <pthread.h>
#include <sys/prctl.h>

#include <kselftest_harness.h>

#include "client/show.h"
#include "events/metrics/metric_file.h"
#include "machine.h"
#include "workload.h"

#define ROUNDS 4000
#define WORK ((long long)(ROUNDS * SPIN_LENGTH))

static int new_set(void)
{
	PAPI_library_init(PAPI_VER_CURRENT);
	return set_of("PAPI_TOT_INS");
}

static int set_domain(int set, int domain)
{
	return PAPI_set_opt(PAPI_DOMAIN,
			    &(PAPI_option_t){ .domain = { .eventset = set, .domain = domain } });
}

static int set_inherit(int set, int inherit)
{
	return PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){ .inherit = { set, inherit } });
}

static void *work(void *unused)
{
	spin(ROUNDS);
	return NULL;
}

/* How many times the work a set counts while this thread does it, and then another. */
static long long works_counted(int set)
{
	long long counts[2];
	pthread_t thread;

	must(PAPI_start(set));
	work(NULL);
	must(pthread_create(&thread, NULL, work, NULL));
	must(pthread_join(thread, NULL));
	must(PAPI_stop(set, counts));
	return counts[0] / WORK;
}

/* PAPI accepts that, and goes on with the old domain. */
TEST(a_set_with_events_takes_a_new_domain)
{
	int set = new_set();

	ASSERT_EQ(PAPI_OK, set_domain(set, PAPI_DOM_KERNEL));
	EXPECT_EQ(0, works_counted(set));
	ASSERT_EQ(PAPI_OK, set_domain(set, PAPI_DOM_USER));
	EXPECT_EQ(1, works_counted(set));
	EXPECT_EQ(PAPI_EINVAL_DOM, set_domain(set, PAPI_DOM_SUPERVISOR));
	EXPECT_EQ(PAPI_ENOSUPP, PAPI_set_domain(PAPI_DOM_SUPERVISOR));
}

static int ask_for_the_kernel(void *unused)
{
	PAPI_option_t option;
	int set;

	must(drop_privileges());
	set = new_set();
	if (set_domain(set, PAPI_DOM_ALL) != PAPI_EPERM)
		return 1;
	option.domain.eventset = set;
	must(PAPI_get_opt(PAPI_DOMAIN, &option));
	return option.domain.domain != PAPI_DOM_USER || works_counted(set) != 1;
}

TEST(a_domain_that_is_denied_leaves_the_set_as_it_was)
{
	static const char paranoid[] = "/proc/sys/kernel/perf_event_paranoid";
	long level;

	ASSERT_EQ(0, read_setting(paranoid, &level));
	ASSERT_EQ(0, write_setting(paranoid, 2));
	EXPECT_EQ(0, reap(spawn(ask_for_the_kernel, NULL)));
	ASSERT_EQ(0, write_setting(paranoid, level));
}

TEST(a_set_inherits_through_restarts_removals_and_other_sets)
{
	int set = new_set(), other = set_of("PAPI_TOT_INS");

	ASSERT_EQ(PAPI_OK, PAPI_add_event(set, PAPI_TOT_CYC));
	ASSERT_EQ(PAPI_OK, set_inherit(set, PAPI_INHERIT_ALL));
	EXPECT_EQ(2, works_counted(set));
	EXPECT_EQ(1, works_counted(other));
	EXPECT_EQ(2, works_counted(set));
	ASSERT_EQ(PAPI_OK, PAPI_remove_event(set, PAPI_TOT_CYC));
	EXPECT_EQ(2, works_counted(set));
	ASSERT_EQ(PAPI_OK, set_inherit(set, PAPI_INHERIT_NONE));
	EXPECT_EQ(1, works_counted(set));
}

TEST(a_multiplexed_set_refuses_what_does_not_fit)
{
	int set = new_set(), status = PAPI_set_multiplex(set);
	long long counts[UPMC_MAX_EVENTS];

	/* Each period makes another name for the same event. */
	for (int period = 1; status == PAPI_OK; period++) {
		char name[64];

		snprintf(name, sizeof(name), "instructions:period=%d", period);
		status = PAPI_add_named_event(set, name);
	}
	EXPECT_EQ(PAPI_ECNFLCT, status);
	EXPECT_EQ(PAPI_get_opt(PAPI_MAX_MPX_CTRS, NULL), PAPI_num_events(set));
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	work(NULL);
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, counts));
	for (int i = 0; i < PAPI_num_events(set); i++)
		EXPECT_EQ(WORK / 1000, counts[i] / 1000);
}

TEST(sampling_and_attaching_are_not_supported)
{
	int set = new_set();

	EXPECT_EQ(PAPI_ENOSUPP, PAPI_overflow(set, PAPI_TOT_INS, 1000, 0, NULL));
	EXPECT_STREQ("upmc counts, and does not sample; use \"perf record\"", upmc_errmsg());
	EXPECT_EQ(PAPI_ENOSUPP, PAPI_profil(&set, 4, NULL, 2, set, PAPI_TOT_INS, 1000, 0));
	EXPECT_EQ(PAPI_ENOSUPP, PAPI_sprofil(NULL, 0, set, PAPI_TOT_INS, 1000, 0));
	EXPECT_EQ(PAPI_ENOSUPP, PAPI_attach(set, 1));
	EXPECT_EQ(PAPI_ENOSUPP,
		  PAPI_set_opt(PAPI_CPU_ATTACH, &(PAPI_option_t){ .cpu = { set, 0 } }));
	EXPECT_EQ(PAPI_ENOSUPP, PAPI_set_granularity(PAPI_GRN_SYS));
	EXPECT_EQ(0, (int)PAPI_get_component_info(0)->attach);
	EXPECT_EQ(1, works_counted(set));
}

static float real, cpu, rate;
static long long count;

/* An instruction takes a nanosecond, so a thousand of these go into a microsecond. */
TEST(operations_are_in_millions_for_each_second)
{
	use_file("PAPI_SP_OPS = 2 * instructions\nPAPI_VEC_SP = instructions\n");
	ASSERT_EQ(PAPI_OK, PAPI_flops_rate(PAPI_SP_OPS, &real, &cpu, &count, &rate));
	work(NULL);
	ASSERT_EQ(PAPI_OK, PAPI_flops_rate(PAPI_SP_OPS, &real, &cpu, &count, &rate));
	EXPECT_EQ(2, count / WORK);
	EXPECT_EQ(20, (int)(rate / 100 + 0.5));

	ASSERT_EQ(PAPI_OK, PAPI_flips_rate(PAPI_VEC_SP, &real, &cpu, &count, &rate));
	EXPECT_EQ(0, count);
	work(NULL);
	ASSERT_EQ(PAPI_OK, PAPI_flips_rate(PAPI_VEC_SP, &real, &cpu, &count, &rate));
	EXPECT_EQ(10, (int)(rate / 100 + 0.5));
}

TEST(a_rate_reports_a_loss_and_then_starts_anew)
{
	setenv("UPMC_BACKEND", "perf", 1);
	ASSERT_EQ(PAPI_OK, PAPI_ipc(&real, &cpu, &count, &rate));
	prctl(PR_TASK_PERF_EVENTS_DISABLE);
	EXPECT_EQ(PAPI_ECLOST, PAPI_ipc(&real, &cpu, &count, &rate));
	EXPECT_EQ(PAPI_OK, PAPI_ipc(&real, &cpu, &count, &rate));
	work(NULL);
	EXPECT_EQ(PAPI_OK, PAPI_ipc(&real, &cpu, &count, &rate));
	EXPECT_EQ(1, count / WORK);
}

TEST(a_shutdown_does_not_hand_the_programs_set_to_the_rates)
{
	int set;

	ASSERT_EQ(PAPI_OK, PAPI_ipc(&real, &cpu, &count, &rate));
	PAPI_shutdown();
	set = new_set();
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	EXPECT_EQ(PAPI_ENOEVNT, PAPI_rate_stop());
	EXPECT_EQ(PAPI_OK, PAPI_stop(set, &count));
}

static int count_as_papi_5(void *unused)
{
	if (PAPI_start_counters((int[]){ PAPI_TOT_INS }, 1))
		return 1;
	work(NULL);
	return PAPI_stop_counters(&count, 1) || count / WORK != 1;
}

TEST(a_forked_child_starts_its_own_counters_of_papi_5)
{
	ASSERT_EQ(PAPI_OK, PAPI_start_counters((int[]){ PAPI_TOT_INS }, 1));
	EXPECT_EQ(0, reap(spawn(count_as_papi_5, NULL)));
}

/* An instruction takes a nanosecond and a cycle. */
TEST(the_frequency_is_measured_where_the_kernel_gives_none)
{
	PAPI_library_init(PAPI_VER_CURRENT);
	EXPECT_EQ(10, (PAPI_get_hardware_info()->cpu_max_mhz + 50) / 100);
	EXPECT_NE(0, *PAPI_get_hardware_info()->model_string);
}

TEST_HARNESS_MAIN
