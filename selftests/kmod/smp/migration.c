// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Counts follow a thread from CPU to CPU, and through hotplug. */
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>

#include <kselftest_harness.h>

#include "machine.h"
#include "workload.h"

#define ROUNDS 20000

struct mover {
	pid_t tid;
	atomic_int moves;
	atomic_bool stop;
};

static void *move_about(void *arg)
{
	struct mover *mover = arg;

	while (!mover->stop && !pin_thread(mover->tid, mover->moves & 1)) {
		mover->moves++;
		usleep(200);
	}
	return NULL;
}

/* Has the same counters as the thread under test, and other values in them. */
static int count_too(void *unused)
{
	struct upmc_set *set;
	uint64_t count;

	if (upmc_open(&set, ORACLE_EVENT, NULL))
		return 1;
	while (!measure_oracle(set, 7777, &count, 1) && count_matches(count, 7777 * ORACLE_STEP))
		usleep(100);
	return 2;
}

TEST(exact_across_migration)
{
	struct mover mover = { .tid = gettid() };
	pid_t rival = spawn(count_too, NULL);
	struct upmc_set *set;
	uint64_t counts[2];
	pthread_t thread;
	int straddled = 0;

	ASSERT_EQ(0, pthread_create(&thread, NULL, move_about, &mover));
	ASSERT_OK(upmc_open(&set, ORACLE_EVENT "," ORACLE_EVENT, NULL));
	while (straddled < 20) {
		int cpu = sched_getcpu();

		ASSERT_OK(measure_oracle(set, ROUNDS, counts, 2));
		EXPECT_COUNT(counts[0], ROUNDS * ORACLE_STEP);
		EXPECT_COUNT(counts[1], ROUNDS * ORACLE_STEP);
		straddled += cpu != sched_getcpu();
	}
	mover.stop = true;
	pthread_join(thread, NULL);
	EXPECT_EQ(-SIGKILL, kill_and_reap(rival));
}

TEST(counts_continue_through_hotplug)
{
	uint64_t count, total, last = 0;
	struct upmc_set *set;
	int round, cpu;

	NEED_HOTPLUG();
	ASSERT_OK(upmc_open(&set, ORACLE_EVENT, NULL));
	for (round = 0; round < 2; round++) {
		/* The thread is on the CPU that goes. */
		ASSERT_EQ(0, pin_thread(0, 1));
		ASSERT_EQ(0, set_cpu_online(1, false));
		EXPECT_EQ(0, measure_oracle(set, ROUNDS, &count, 1));
		ASSERT_EQ(0, set_cpu_online(1, true));
		EXPECT_COUNT(count, ROUNDS * ORACLE_STEP);

		for (cpu = 0; cpu < 2; cpu++) {
			ASSERT_EQ(0, pin_thread(0, cpu));
			ASSERT_OK(measure_oracle(set, ROUNDS, &count, 1));
			EXPECT_COUNT(count, ROUNDS * ORACLE_STEP);
		}
		ASSERT_OK(upmc_read(set, &total, 1));
		EXPECT_GE(total, last + 3ULL * ROUNDS * ORACLE_STEP);
		last = total;
	}
}

TEST(a_set_opened_while_a_cpu_is_offline_counts_there_later)
{
	struct upmc_set *set;
	uint64_t count;

	NEED_HOTPLUG();
	ASSERT_EQ(0, set_cpu_online(1, false));
	EXPECT_EQ(0, upmc_open(&set, ORACLE_EVENT, NULL));
	ASSERT_EQ(0, set_cpu_online(1, true));
	ASSERT_EQ(0, pin_thread(0, 1));
	ASSERT_OK(measure_oracle(set, ROUNDS, &count, 1));
	EXPECT_COUNT(count, ROUNDS * ORACLE_STEP);
}

struct runner {
	struct upmc_set *_Atomic set;
	atomic_bool stop;
};

static void *run_on_cpu_1(void *arg)
{
	struct runner *runner = arg;
	struct upmc_set *set;
	uint64_t count;

	if (pin_thread(0, 1) || upmc_open(&set, ORACLE_EVENT, NULL))
		abort();
	runner->set = set;
	while (!runner->stop)
		if (measure_oracle(set, 1000, &count, 1))
			abort();
	return NULL;
}

TEST(a_running_thread_is_read_and_stopped_from_another_cpu)
{
	struct runner runner = {};
	uint64_t last = 0, value;
	pthread_t thread;
	int rises = 0;

	ASSERT_EQ(0, pin_thread(0, 0));
	ASSERT_EQ(0, pthread_create(&thread, NULL, run_on_cpu_1, &runner));
	while (!runner.set)
		usleep(1000);
	while (rises < 5) {
		usleep(1000);
		ASSERT_OK(upmc_read(runner.set, &value, 1));
		ASSERT_GE(value, last);
		rises += value > last;
		last = value;
	}

	ASSERT_OK(upmc_stop(runner.set));
	ASSERT_OK(upmc_read(runner.set, &last, 1));
	usleep(20000);
	runner.stop = true;
	pthread_join(thread, NULL);
	ASSERT_OK(upmc_read(runner.set, &value, 1));
	EXPECT_EQ(last, value);
}

TEST_HARNESS_MAIN
