// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The perf back end on an Intel hybrid whose two core types perf drives as one PMU. */
#include <sched.h>
#include <sys/mount.h>

#include <kselftest_harness.h>

#include "machine.h"
#include "workload.h"

#define OWN_EVENT "r00c0" /* the emulator counts instructions for it on both types */
#define ROUNDS 1000

static const struct upmc_opts perf = { .backend = UPMC_BACKEND_PERF };
static const struct upmc_opts process = { .flags = UPMC_PROCESS };

/* Makes this process see a machine with the CPUs in @list. */
static void pretend_present(struct __test_metadata *_metadata, const char *list)
{
	char path[] = "/tmp/present-XXXXXX";
	int fd = mkstemp(path);

	ASSERT_LT(0, dprintf(fd, "%s\n", list));
	ASSERT_EQ(0, unshare(CLONE_NEWNS));
	ASSERT_EQ(0, mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL));
	ASSERT_EQ(0, mount(path, "/sys/devices/system/cpu/present", NULL, MS_BIND, NULL));
	unlink(path);
	close(fd);
}

TEST(a_cores_own_event_is_lost_on_the_other_type)
{
	struct upmc_set *set;
	uint64_t count;

	for (int cpu = 0; cpu < 2; cpu++) {
		ASSERT_EQ(0, pin_thread(0, cpu));
		ASSERT_OK(upmc_open(&set, OWN_EVENT, &perf));
		ASSERT_EQ(0, pin_thread(0, !cpu));
		EXPECT_ERROR(upmc_read(set, &count, 1), ESTALE, "core type");
		ASSERT_EQ(0, pin_thread(0, cpu));
		EXPECT_ERROR(upmc_read(set, &count, 1), ESTALE, "core type");
		ASSERT_OK(upmc_reset(set));
		ASSERT_OK(measure_preempted_spin(set, ROUNDS, &count, 1));
		EXPECT_COUNT(count, ROUNDS * SPIN_LENGTH);
		upmc_close(set);
	}
}

TEST(an_unpinned_thread_loses_such_a_set_too)
{
	cpu_set_t both = {};
	struct upmc_set *set;
	uint64_t count;

	CPU_SET(0, &both);
	CPU_SET(1, &both);
	ASSERT_EQ(0, pin_thread(0, 0));
	ASSERT_EQ(0, sched_setaffinity(0, sizeof(both), &both));
	ASSERT_OK(upmc_open(&set, OWN_EVENT, NULL));
	for (int cpu = 0; cpu < 2; cpu++)
		ASSERT_EQ(0, pin_thread(0, cpu));
	EXPECT_ERROR(upmc_read(set, &count, 1), ESTALE, "left CPU");
}

TEST(a_process_cannot_count_a_cores_own_event)
{
	struct upmc_set *set;

	EXPECT_ERROR(upmc_open(&set, OWN_EVENT, &process), EXDEV, "one PMU");
	EXPECT_ERROR(upmc_open(&set, "cycles,cpu/event=0xc0/", &process), EXDEV, "cpu/event=0xc0/");
}

TEST(generic_events_count_on_both_types)
{
	const struct upmc_opts *kinds[] = { &perf, &process };

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		struct upmc_set *set;
		uint64_t count;

		ASSERT_OK(upmc_open(&set, "instructions,cycles,branches", kinds[i]));
		for (int cpu = 0; cpu < 2; cpu++) {
			ASSERT_EQ(0, pin_thread(0, cpu));
			spin(ROUNDS);
		}
		ASSERT_OK(upmc_read(set, &count, 1));
		EXPECT_BETWEEN(SPIN_LENGTH * ROUNDS * 2, count, SPIN_LENGTH * ROUNDS * 21 / 10);
		upmc_close(set);
	}
}

/* A move would cost the thread its other sets. */
TEST(finding_the_types_does_not_move_the_caller)
{
	struct upmc_set *moves, *set;
	uint64_t count;

	ASSERT_EQ(0, pin_thread(0, 0));
	ASSERT_OK(upmc_open(&moves, "cpu-migrations", NULL));
	EXPECT_ERROR(upmc_open(&set, OWN_EVENT, &process), EXDEV, "one PMU");
	ASSERT_OK(upmc_read(moves, &count, 1));
	EXPECT_EQ(0, count);
}

TEST(an_offline_cpu_may_be_of_another_type)
{
	struct upmc_set *set;

	ASSERT_EQ(0, set_cpu_online(1, false));
	EXPECT_ERROR(upmc_open(&set, OWN_EVENT, &process), EXDEV, "one PMU");
	ASSERT_EQ(0, set_cpu_online(1, true));
}

/* CPUID still says hybrid if the firmware has turned the small cores off. */
TEST(a_hybrid_with_one_type_is_an_ordinary_machine)
{
	struct upmc_set *set;
	uint64_t count;

	pretend_present(_metadata, "0");
	ASSERT_OK(upmc_open(&set, OWN_EVENT, &perf));
	upmc_close(set);
	ASSERT_OK(upmc_open(&set, OWN_EVENT, &process));
	ASSERT_OK(measure_spin(set, ROUNDS, &count, 1));
	EXPECT_COUNT(count, ROUNDS * SPIN_LENGTH);
}

TEST_HARNESS_MAIN
