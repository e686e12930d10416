// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The perf back end beside other users of the PMU: exact counts or an error, never an estimate. */
#include <kselftest_harness.h>
#include <sched.h>

#include "machine.h"
#include "neighbour.h"
#include "workload.h"

#define SEVERAL_TURNS_NS GUEST_OR_BOARD(50000000, 200000000) /* of perf's multiplexing */
#define PLENTY 32 /* more than any PMU has counters */

static int fds[PLENTY];

static void open_neighbours(unsigned int kind, pid_t pid, int cpu)
{
	for (int i = 0; i < PLENTY; i++)
		fds[i] = neighbour_open(kind, pid, cpu);
}

static void close_neighbours(void)
{
	for (int i = 0; i < PLENTY; i++)
		close(fds[i]);
}

static int open_many(struct upmc_set **set, unsigned int nr)
{
	char events[UPMC_MAX_EVENTS * sizeof("instructions,")] = "", *end = events;

	while (nr--)
		end = stpcpy(end, "instructions,");
	return upmc_open(set, events, NULL);
}

/* Returns the number of free counters that the error gives. */
static unsigned int refused_with(struct __test_metadata *_metadata, unsigned int nr)
{
	struct upmc_set *set;

	EXPECT_ERROR(open_many(&set, nr), ENOSPC, "only ");
	return strtoul(strstr(upmc_errmsg(), "only ") + 5, NULL, 10);
}

TEST(too_many_events_get_the_number_that_fit)
{
	unsigned int nr_free = refused_with(_metadata, UPMC_MAX_EVENTS);
	uint64_t counts[UPMC_MAX_EVENTS];
	struct upmc_set *set;

	ASSERT_LE(3, nr_free);
	EXPECT_EQ(nr_free, refused_with(_metadata, nr_free + 1));
	ASSERT_OK(open_many(&set, nr_free));
	ASSERT_OK(measure_spin(set, 100, counts, nr_free));
	EXPECT_COUNT(counts[nr_free - 1], 100 * SPIN_LENGTH);
	upmc_close(set);

	/* perf accepts this group, and would then never run it. */
	ASSERT_LE(0, neighbour_open(NEIGHBOUR_PINNED, 0, -1));
	EXPECT_EQ(nr_free - 1, refused_with(_metadata, nr_free));
}

TEST(a_full_pmu_is_an_error_at_open)
{
	struct upmc_set *set;

	open_neighbours(NEIGHBOUR_PINNED, 0, -1);
	EXPECT_ERROR(upmc_open(&set, "instructions", NULL), EBUSY, "no counter is free");
}

TEST(multiplexed_neighbours_take_nothing)
{
	unsigned long rounds = rounds_lasting(SEVERAL_TURNS_NS);
	struct neighbour_count theirs;
	struct upmc_set *set;
	uint64_t count;

	open_neighbours(0, 0, -1);
	ASSERT_OK(upmc_open(&set, "instructions", NULL));
	ASSERT_OK(measure_spin(set, rounds, &count, 1));
	EXPECT_COUNT(count, rounds * SPIN_LENGTH);
	ASSERT_EQ(0, neighbour_read(fds[0], &theirs));
	EXPECT_LT(theirs.running_ns, theirs.enabled_ns);
}

/* Events pinned to a CPU come before those pinned to a thread. */
static void crowd_out(void)
{
	open_neighbours(NEIGHBOUR_PINNED, -1, sched_getcpu());
	usleep(1000);
}

TEST(a_loss_stays_until_a_reset_succeeds)
{
	struct upmc_set *set;
	uint64_t count;

	ASSERT_EQ(0, pin_thread(0, sched_getcpu()));
	ASSERT_OK(upmc_open(&set, "instructions", NULL));
	crowd_out();
	EXPECT_ERROR(upmc_read(set, &count, 1), ESTALE, "upmc_reset");
	EXPECT_ERROR(upmc_reset(set), ESTALE, "took the counters");

	close_neighbours();
	EXPECT_EQ(-ESTALE, upmc_read(set, &count, 1));
	ASSERT_OK(upmc_reset(set));
	ASSERT_OK(measure_spin(set, 100, &count, 1));
	EXPECT_COUNT(count, 100 * SPIN_LENGTH);
}

TEST(stop_and_start_do_not_hide_a_loss)
{
	struct upmc_set *set;
	uint64_t count;

	ASSERT_EQ(0, pin_thread(0, sched_getcpu()));
	ASSERT_OK(upmc_open(&set, "instructions", NULL));
	crowd_out();
	close_neighbours();
	ASSERT_OK(upmc_stop(set));
	ASSERT_OK(upmc_start(set));
	EXPECT_EQ(-ESTALE, upmc_read(set, &count, 1));

	ASSERT_OK(upmc_stop(set));
	ASSERT_OK(upmc_reset(set));
	spin(100);
	ASSERT_OK(upmc_read(set, &count, 1));
	EXPECT_EQ(0, count);
}

TEST(a_start_without_counters_is_a_loss)
{
	const struct upmc_opts stopped = { .flags = UPMC_STOPPED };
	struct upmc_set *set;
	uint64_t count;

	ASSERT_EQ(0, pin_thread(0, sched_getcpu()));
	ASSERT_OK(upmc_open(&set, "instructions", &stopped));
	crowd_out();
	ASSERT_OK(upmc_start(set));
	close_neighbours();
	EXPECT_EQ(-ESTALE, upmc_read(set, &count, 1));
}

TEST_HARNESS_MAIN
