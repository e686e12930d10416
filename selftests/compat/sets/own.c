// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What Debian's PAPI cannot be the oracle for: PAPI 5's counters, sums of events, losses and forks. */
#include <linux/seccomp.h>
#include <papi.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <kselftest_harness.h>

#include "events/metrics/metric_file.h"
#include "machine.h"
#include "workload.h"

#define EXPECT_ROUNDS(count, rounds)                                        \
	do {                                                                \
		EXPECT_LE((long long)((rounds)*SPIN_LENGTH), count);        \
		EXPECT_GT((long long)((rounds)*SPIN_LENGTH) + 2000, count); \
	} while (0)

#if defined(__x86_64__)
#define RAW_INSTRUCTIONS 0xc0
#else
#define RAW_INSTRUCTIONS 0x08
#endif

static const int codes[] = { PAPI_TOT_INS, PAPI_TOT_CYC, PAPI_TLB_SD };

static int start_set(const char *name)
{
	int set = PAPI_NULL, status;

	PAPI_library_init(PAPI_VER_CURRENT);
	status = PAPI_create_eventset(&set);
	if (status)
		return status;
	status = PAPI_add_named_event(set, name);
	if (status)
		return status;
	status = PAPI_start(set);
	if (status)
		return status;
	return set;
}

TEST(the_counters_of_papi_5_are_zeroed_by_each_read)
{
	long long values[2] = { 0 };

	EXPECT_EQ(PAPI_ENOTRUN, PAPI_stop_counters(values, 2));
	EXPECT_EQ(PAPI_EINVAL, PAPI_read_counters(values, 2));
	EXPECT_EQ(PAPI_ENOEVNT, PAPI_start_counters(codes, 3));
	EXPECT_LE(4, PAPI_num_counters());
	ASSERT_EQ(PAPI_OK, PAPI_start_counters(codes, 2));
	spin(1000);
	ASSERT_EQ(PAPI_OK, PAPI_read_counters(values, 2));
	EXPECT_ROUNDS(values[0], 1000);
	spin(2000);
	ASSERT_EQ(PAPI_OK, PAPI_accum_counters(values, 2));
	EXPECT_ROUNDS(values[0], 3000);
	EXPECT_EQ(PAPI_EINVAL, PAPI_start_counters(codes, 1));
	EXPECT_EQ(PAPI_EINVAL, PAPI_read_counters(values, 1));
	spin(500);
	ASSERT_EQ(PAPI_OK, PAPI_stop_counters(values, 2));
	EXPECT_ROUNDS(values[0], 500);
	EXPECT_EQ(PAPI_OK, PAPI_start_counters(codes, 1));
	EXPECT_EQ(PAPI_OK, PAPI_stop_counters(NULL, 0));
}

TEST(a_derived_preset_shares_events_with_the_others)
{
	PAPI_event_info_t info;
	long long values[2];
	int set = PAPI_NULL;

	use_file(
		"PAPI_FP_OPS = 3 * instructions - instructions:u\nPAPI_FP_INS = instructions / cycles\n");
	PAPI_library_init(PAPI_VER_CURRENT);
	ASSERT_EQ(PAPI_OK, PAPI_create_eventset(&set));
	ASSERT_EQ(PAPI_OK, PAPI_add_event(set, PAPI_FP_OPS));
	EXPECT_EQ(PAPI_ENOEVNT, PAPI_add_event(set, PAPI_FP_INS));
	ASSERT_EQ(PAPI_OK, PAPI_add_event(set, PAPI_TOT_INS));
	ASSERT_EQ(PAPI_OK, PAPI_start(set));
	spin(1000);
	ASSERT_EQ(PAPI_OK, PAPI_stop(set, values));
	EXPECT_ROUNDS(values[1], 1000);
	EXPECT_EQ(2 * values[1], values[0]);
	ASSERT_EQ(PAPI_OK, PAPI_get_event_info(PAPI_FP_OPS, &info));
	EXPECT_STREQ("0|N0|3|*|+|N1|1|*|-|", info.postfix);
}

TEST(a_preset_that_the_cpu_lacks_is_no_conflict_even_in_a_full_set)
{
	int set = PAPI_NULL, status = PAPI_OK;

	use_file(
		"PAPI_FP_OPS = cycles + cycles:u + node-prefetch-misses\nPAPI_FP_INS = cycles + cycles:u\n");
	PAPI_library_init(PAPI_VER_CURRENT);
	ASSERT_EQ(PAPI_OK, PAPI_create_eventset(&set));
	EXPECT_EQ(PAPI_ENOEVNT, PAPI_query_event(PAPI_FP_OPS));
	/* Each further zero makes another name for the same event. */
	for (int width = 2; status == PAPI_OK; width++) {
		char name[80];

		snprintf(name, sizeof(name), "r%0*x", width, RAW_INSTRUCTIONS);
		status = PAPI_add_named_event(set, name);
	}
	ASSERT_EQ(PAPI_ECNFLCT, status);
	EXPECT_EQ(PAPI_ECNFLCT, PAPI_add_event(set, PAPI_FP_INS));
	EXPECT_EQ(PAPI_ENOEVNT, PAPI_add_event(set, PAPI_FP_OPS));
}

TEST(stopped_sets_leave_their_counters_to_the_next)
{
	long long value;

	for (int i = 0; i < 40; i++) {
		int set = start_set("PAPI_TOT_INS");

		ASSERT_EQ(i, set);
		spin(100);
		ASSERT_EQ(PAPI_OK, PAPI_stop(set, &value));
		EXPECT_ROUNDS(value, 100);
	}
	EXPECT_EQ(PAPI_OK, PAPI_start(0));
}

static int use_without_system_calls(void *unused)
{
	int set = start_set("PAPI_TOT_INS"), status;
	long long value = 0;

	status = prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT);
	status |= PAPI_read(set, &value);
	status |= PAPI_accum(set, &value);
	status |= PAPI_reset(set);
	status |= PAPI_stop(set, &value);
	status |= PAPI_start(set);
	return (int)syscall(SYS_exit, status != PAPI_OK);
}

TEST(reading_stopping_and_starting_make_no_system_call)
{
	EXPECT_EQ(0, reap(spawn(use_without_system_calls, NULL)));
}

static int restart(void *arg)
{
	long long value;
	int set = *(int *)arg;

	if (PAPI_stop(set, &value) != PAPI_ESYS || PAPI_start(set))
		return 1;
	spin(100);
	return PAPI_stop(set, &value) || value / 5000 != 100 * SPIN_LENGTH / 5000;
}

TEST(a_forked_child_gets_an_error_and_can_start_anew)
{
	int set = start_set("PAPI_TOT_INS");

	EXPECT_EQ(0, reap(spawn(restart, &set)));
}

TEST(a_loss_is_an_error_until_a_reset)
{
	long long value;
	int set;

	setenv("UPMC_BACKEND", "perf", 1);
	set = start_set("PAPI_TOT_INS");
	prctl(PR_TASK_PERF_EVENTS_DISABLE);
	EXPECT_EQ(PAPI_ECLOST, PAPI_read(set, &value));
	EXPECT_EQ(PAPI_OK, PAPI_reset(set));
	EXPECT_EQ(PAPI_OK, PAPI_read(set, &value));
	prctl(PR_TASK_PERF_EVENTS_DISABLE);
	EXPECT_EQ(PAPI_ECLOST, PAPI_stop(set, &value));
	EXPECT_EQ(PAPI_ECLOST, PAPI_read(set, &value));
	EXPECT_EQ(PAPI_OK, PAPI_start(set));
	EXPECT_EQ(PAPI_OK, PAPI_stop(set, &value));
}

TEST_HARNESS_MAIN
