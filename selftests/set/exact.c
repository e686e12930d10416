// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A loop of known length counts exactly, on either back end. */
#include <sched.h>
#include <unistd.h>

#include <kselftest_harness.h>

#include "machine.h"
#include "valgrind.h"
#include "workload.h"

#define RT_RUNTIME "/proc/sys/kernel/sched_rt_runtime_us"
#define ROUNDS_PER_WRAP ((1ULL << 32) / SPIN_LENGTH + 1)
#define MOST_PER_CYCLE GUEST_OR_BOARD(16, MOST_INSTRUCTIONS_PER_CYCLE)

FIXTURE(set)
{
	struct upmc_set *set;
};

static FIXTURE_SETUP(set)
{
	ASSERT_OK(upmc_open(&self->set, "instructions,cycles", NULL));
	ASSERT_STREQ(getenv("UPMC_BACKEND") ?: "module", upmc_backend(self->set));
}

static FIXTURE_TEARDOWN(set)
{
	upmc_close(self->set);
}

TEST_F(set, loops_of_any_length)
{
	unsigned long rounds;
	uint64_t counts[2];

	for (rounds = 1; rounds <= 100000; rounds *= 10) {
		ASSERT_OK(measure_spin(self->set, rounds, counts, 2));
		EXPECT_COUNT(counts[0], rounds * SPIN_LENGTH);
	}
	EXPECT_GT(counts[1], counts[0] / MOST_PER_CYCLE);
}

TEST_F(set, beside_three_competing_processes)
{
	unsigned long rounds = rounds_lasting(GUEST_OR_BOARD(100000000, 200000000));
	uint32_t switches = upmc_switches(self->set);
	uint64_t count;
	pid_t hogs[3];
	int i;

	ASSERT_EQ(0, pin_thread(0, sched_getcpu()));
	for (i = 0; i < 3; i++)
		hogs[i] = spawn(hog, NULL);
	ASSERT_OK(measure_preempted_spin(self->set, rounds, &count, 1));
	EXPECT_COUNT(count, rounds * SPIN_LENGTH);
	EXPECT_GE(upmc_switches(self->set) - switches, 3);
	for (i = 0; i < 3; i++)
		kill_and_reap(hogs[i]);
}

static int preempt_often(void *unused)
{
	if (run_first())
		return 1;
	for (unsigned int i = 0;; i++)
		usleep(50 + i % 37);
}

/* The intervals are so short that many of the switches fall inside a read. */
TEST(wherever_a_switch_falls)
{
	unsigned int wrong = 0;
	struct upmc_set *set;
	uint32_t switches;
	uint64_t count;
	pid_t rival;

	/*
	 * A switch makes the reader of perf's page try again, and those instructions rightly count.
	 * Under Valgrind the library uses system calls instead.
	 */
	if (getenv("UPMC_BACKEND"))
		pretend_valgrind();
	ASSERT_OK(upmc_open(&set, "instructions", NULL));
	ASSERT_EQ(0, pin_thread(0, sched_getcpu()));
	rival = spawn(preempt_often, NULL);
	switches = upmc_switches(set);
	while (upmc_switches(set) - switches < 400) {
		ASSERT_OK(measure_spin(set, 1, &count, 1));
		wrong += !count_matches(count, SPIN_LENGTH);
	}
	EXPECT_EQ(-SIGKILL, kill_and_reap(rival));
	EXPECT_EQ(0, wrong);
}

TEST_F(set, across_32_bits_while_being_preempted)
{
	uint64_t count;
	pid_t rival;

	ASSERT_EQ(0, pin_thread(0, sched_getcpu()));
	rival = spawn(hog, NULL);
	ASSERT_NE(-1, nice(-10));
	ASSERT_OK(measure_preempted_spin(self->set, ROUNDS_PER_WRAP, &count, 1));
	EXPECT_COUNT(count, ROUNDS_PER_WRAP * SPIN_LENGTH);
	kill_and_reap(rival);
}

/* No context switch helps here to catch the wraps. */
TEST_F(set, two_wraps_between_reads)
{
	uint64_t counts[2];
	long runtime;

	ASSERT_EQ(0, read_setting(RT_RUNTIME, &runtime));
	/* A board's own tasks must not starve for seconds. */
	if (!on_board())
		ASSERT_EQ(0, write_setting(RT_RUNTIME, -1));
	EXPECT_EQ(0, run_first());
	EXPECT_EQ(0, measure_spin(self->set, 2 * ROUNDS_PER_WRAP, counts, 2));
	if (!on_board())
		ASSERT_EQ(0, write_setting(RT_RUNTIME, runtime));
	EXPECT_COUNT(counts[0], 2 * ROUNDS_PER_WRAP * SPIN_LENGTH);
	EXPECT_GT(counts[1], counts[0] / MOST_PER_CYCLE);
}

TEST_F(set, raw_cycles_lie_between_two_reads)
{
	uint64_t before[2], after[2], raw;

	ASSERT_OK(upmc_read(self->set, before, 2));
	raw = upmc_cycles_raw(self->set);
	spin(ROUNDS_PER_WRAP / 3);
	raw = upmc_cycles_raw(self->set) - raw;
	ASSERT_OK(upmc_read_relaxed(self->set, after, 2));
	EXPECT_LE(raw, after[1] - before[1]);
	EXPECT_GT(raw, after[1] - before[1] - 100000);
}

TEST_F(set, two_sets_on_one_thread)
{
	uint64_t inner, before, after;
	struct upmc_set *second;

	ASSERT_OK(upmc_open(&second, "instructions", NULL));
	ASSERT_OK(upmc_read(self->set, &before, 1));
	ASSERT_OK(measure_spin(second, 100000, &inner, 1));
	ASSERT_OK(upmc_read(self->set, &after, 1));
	EXPECT_COUNT(inner, 100000 * SPIN_LENGTH);
	EXPECT_GT(after - before, inner);
	EXPECT_LT(after - before, inner + 50000);

	/* Whatever happens to one leaves the other counting. */
	ASSERT_OK(upmc_stop(second));
	ASSERT_OK(upmc_reset(second));
	ASSERT_OK(measure_spin(self->set, 1000, &inner, 1));
	EXPECT_COUNT(inner, 1000 * SPIN_LENGTH);
	upmc_close(second);
	ASSERT_OK(measure_spin(self->set, 1000, &inner, 1));
	EXPECT_COUNT(inner, 1000 * SPIN_LENGTH);
	ASSERT_OK(upmc_read(self->set, &before, 1));
	EXPECT_GT(before, after);
}

TEST(an_event_may_appear_twice)
{
	struct upmc_set *set;
	uint64_t counts[3];

	ASSERT_OK(upmc_open(&set, "instructions,cycles,instructions", NULL));
	ASSERT_OK(measure_spin(set, 1000, counts, 3));
	EXPECT_COUNT(counts[0], 1000 * SPIN_LENGTH);
	EXPECT_COUNT(counts[2], 1000 * SPIN_LENGTH);
}

TEST(hardware_events_among_others)
{
	struct upmc_set *set;
	uint64_t counts[4];

	ASSERT_OK(upmc_open(&set, "instructions,ticks,cycles,instructions", NULL));
	ASSERT_OK(measure_spin(set, 100000, counts, 4));
	EXPECT_COUNT(counts[0], 100000 * SPIN_LENGTH);
	EXPECT_GT(counts[1], 0);
	EXPECT_COUNT(counts[3], 100000 * SPIN_LENGTH);
	counts[0] = upmc_cycles_raw(set);
	spin(100000);
	EXPECT_GT(upmc_cycles_raw(set) - counts[0], counts[2] / GUEST_OR_BOARD(2, 8));
}

TEST_HARNESS_MAIN
