// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Two Arm core types, on both back ends. CPU 0 has six counters, and CPU 1 four on a PMU of its own. */
#include <sched.h>

#include <kselftest_harness.h>

#include <upmc/events.h>

#include "machine.h"
#include "neighbour.h"
#include "workload.h"

#define ROUNDS 8000
#define OWN_EVENT "rc2" /* the emulator counts cycles for it */

static bool boot_is(const char *name)
{
	return !strcmp(getenv("UPMC_TEST_BOOT") ?: "", name);
}

static int unpin(void)
{
	cpu_set_t both;

	CPU_ZERO(&both);
	CPU_SET(0, &both);
	CPU_SET(1, &both);
	return sched_setaffinity(0, sizeof(both), &both);
}

/* Perf's events restart the PMU, which takes a reader's access away unless the module knows of it. */
static void count_beside_perf(struct __test_metadata *_metadata, struct upmc_set *set, int cpu)
{
	int fd = neighbour_open(NEIGHBOUR_CYCLES, -1, cpu);
	uint64_t counts[2];

	ASSERT_EQ(0, pin_thread(0, cpu));
	close(neighbour_open(NEIGHBOUR_CYCLES, 0, -1));
	ASSERT_OK(measure_oracle(set, ROUNDS, counts, 2));
	EXPECT_COUNT(counts[0], ROUNDS);
	EXPECT_COUNT(counts[1], ROUNDS);
	close(fd);
}

/* This is the first test, and so in the boot late-cluster CPU 1 has never been online. */
TEST(a_cluster_that_was_offline_at_load_is_taken_in)
{
	struct upmc_set *early, *set;
	uint64_t count;

	if (!boot_is("late-cluster")) {
		ASSERT_EQ(0, try_unload_module());
		ASSERT_EQ(0, set_cpu_online(1, false));
		ASSERT_EQ(0, try_load_module());
	}
	ASSERT_OK(upmc_open(&early, ORACLE_EVENT, NULL));
	ASSERT_EQ(0, set_cpu_online(1, true));
	ASSERT_EQ(0, pin_thread(0, 1));
	EXPECT_ERROR(upmc_read(early, &count, 1), ESTALE, "core type");
	upmc_close(early);

	ASSERT_OK(upmc_open(&set, ORACLE_EVENT "," ORACLE_EVENT, NULL));
	for (int cpu = 0; cpu < 2; cpu++)
		count_beside_perf(_metadata, set, cpu);
}

FIXTURE(across){};

FIXTURE_VARIANT(across)
{
	struct upmc_opts opts;
};

FIXTURE_VARIANT_ADD(across, module){ { .backend = UPMC_BACKEND_MODULE } };
FIXTURE_VARIANT_ADD(across, perf){ { .backend = UPMC_BACKEND_PERF } };

static FIXTURE_SETUP(across)
{
	ASSERT_EQ(0, write_setting(SYSCTL_USER_ACCESS, 1));
}

static FIXTURE_TEARDOWN(across)
{
	write_setting(SYSCTL_USER_ACCESS, 0);
}

/* The other CPU's timer ticks leak into the emulator's count of instructions. */
static bool is_near(uint64_t counted, uint64_t expected)
{
	return counted >= expected && counted < expected + expected / 4;
}

TEST_F(across, generic_and_common_events_add_up)
{
	uint64_t counts[3], last = 0;
	struct upmc_set *set;

	if (boot_is("late-cluster") && variant->opts.backend == UPMC_BACKEND_PERF)
		SKIP(return, "perf has no PMU for the second cluster");
	for (int first = 0; first < 2; first++) {
		ASSERT_EQ(0, pin_thread(0, first));
		ASSERT_OK(upmc_open(&set, "instructions,inst_retired,r08", &variant->opts));
		for (int visit = 0; visit < 4; visit++) {
			ASSERT_EQ(0, pin_thread(0, visit & 1));
			ASSERT_OK(upmc_read(set, &last, 1));
			spin(ROUNDS);
			ASSERT_OK(upmc_read(set, counts, 3));
			EXPECT_TRUE(is_near(counts[0] - last, ROUNDS * SPIN_LENGTH));
			for (int i = 0; i < 3; i++) {
				EXPECT_TRUE(
					is_near(counts[i], (visit + 1ULL) * ROUNDS * SPIN_LENGTH))
				TH_LOG("visit %d: %llu", visit, (unsigned long long)counts[i]);
			}
		}

		/* A visit between two reads on one CPU is in the total too, and a reset ends it. */
		ASSERT_EQ(0, pin_thread(0, 0));
		spin(4UL * ROUNDS);
		ASSERT_EQ(0, pin_thread(0, 1));
		ASSERT_OK(upmc_read(set, counts, 1));
		EXPECT_TRUE(is_near(counts[0], 8ULL * ROUNDS * SPIN_LENGTH));
		ASSERT_OK(upmc_reset(set));
		ASSERT_OK(upmc_read(set, counts, 1));
		EXPECT_LT(counts[0], ROUNDS * SPIN_LENGTH);
		upmc_close(set);
	}
}

TEST_F(across, a_cores_own_event_never_counts_on_the_other_type)
{
	struct upmc_set *set;
	uint64_t count;

	if (boot_is("late-cluster") && variant->opts.backend == UPMC_BACKEND_PERF)
		SKIP(return, "perf has no PMU for the second cluster");
	for (int cpu = 0; cpu < 2; cpu++) {
		ASSERT_EQ(0, pin_thread(0, cpu));
		ASSERT_OK(upmc_open(&set, OWN_EVENT, &variant->opts));
		ASSERT_OK(measure_spin(set, ROUNDS, &count, 1));
		EXPECT_GT(count, ROUNDS * SPIN_LENGTH / 2);
		ASSERT_EQ(0, pin_thread(0, !cpu));
		spin(ROUNDS);
		ASSERT_EQ(0, pin_thread(0, cpu));
		EXPECT_ERROR(upmc_read(set, &count, 1), ESTALE, "core type");
		upmc_close(set);
	}
}

TEST(a_cores_own_event_needs_a_pinned_thread_and_has_no_name)
{
	struct upmc_opts module = { .backend = UPMC_BACKEND_MODULE };
	struct upmc_set *set;

	ASSERT_EQ(0, unpin());
	EXPECT_ERROR(upmc_open(&set, OWN_EVENT, &module), EXDEV, "pin");
	if (boot_is("one-pmu"))
		EXPECT_ERROR(upmc_open(&set, OWN_EVENT, NULL), EXDEV, "pin");
	/* libpfm4 would offer the Cortex-A53's. */
	EXPECT_EQ(NULL, upmc_catalog_table());
	EXPECT_ERROR(upmc_open(&set, "PREFETCH_LINEFILL", NULL), ENOENT, "unknown event");
}

TEST(a_set_keeps_to_the_counters_that_both_types_have)
{
	struct upmc_opts module = { .backend = UPMC_BACKEND_MODULE };
	struct upmc_set *set;

	ASSERT_EQ(0, unpin());
	EXPECT_ERROR(upmc_open(&set, "r00,r00,r00,r00,r00,r00,r00", &module), ENOSPC,
		     boot_is("one-pmu") ? "only 6" : "only 4");
	ASSERT_OK(upmc_open(&set, "r00,r00", &module));
	for (int cpu = 0; cpu < 2; cpu++)
		count_beside_perf(_metadata, set, cpu);
}

TEST_HARNESS_MAIN
