// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* CPU sets count all that runs on their CPU. */
#include <errno.h>

#include <kselftest_harness.h>

#include "machine.h"
#include "watch.h"
#include "workload.h"

#define ROUNDS 8000
#define WORK (ROUNDS * SPIN_LENGTH)

FIXTURE(cpu)
{
	struct upmc_set *set;
};

static FIXTURE_SETUP(cpu)
{
	ASSERT_EQ(0, pin_thread(0, 0));
	settle();
	/* A CPU set would count any other task that ran during a measurement. */
	ASSERT_EQ(0, run_first());
}

static FIXTURE_TEARDOWN(cpu)
{
	upmc_close(self->set);
}

TEST_F(cpu, counts_exactly)
{
	uint64_t counted;

	ASSERT_OK(open_cpu_set(&self->set, "instructions", 0, 0));
	ASSERT_OK(measure_spin(self->set, ROUNDS, &counted, 1));
	EXPECT_COUNT(counted, WORK);
	ASSERT_OK(upmc_stop(self->set));
	ASSERT_OK(measure_spin(self->set, ROUNDS, &counted, 1));
	EXPECT_EQ(0, counted);
}

static int work(void *unused)
{
	spin(ROUNDS);
	return 0;
}

TEST_F(cpu, counts_other_processes_in_each_mode)
{
	uint64_t values[3];

	ASSERT_OK(open_cpu_set(&self->set, "instructions:u,instructions:k,instructions", 0,
			       UPMC_KERNEL));
	for (int i = 0; i < 3; i++) {
		ASSERT_EQ(0, reap(spawn(work, NULL)));
		usleep(10000);
	}
	ASSERT_OK(upmc_stop(self->set));
	ASSERT_OK(upmc_read(self->set, values, 3));
	EXPECT_GE(values[0], 3 * WORK);
	/* A board has other programs, which may run while this one sleeps. */
	if (!on_board())
		EXPECT_LE(values[0], 3 * WORK + WORK / 50);
	EXPECT_GT(values[1], 100000);
	/* The counters start and stop a few instructions apart, and silicon blurs each change of mode. */
	EXPECT_LT(llabs((long long)(values[0] + values[1] - values[2])),
		  GUEST_OR_BOARD(100, (long long)values[2] / 100));
}

TEST_F(cpu, kernel_mode_alone)
{
	uint64_t counted;

	ASSERT_OK(open_cpu_set(&self->set, "instructions", 0, UPMC_KERNEL | UPMC_NO_USER));
	spin(ROUNDS);
	ASSERT_OK(upmc_read(self->set, &counted, 1));
	EXPECT_GT(counted, 0);
	EXPECT_LT(counted, WORK / GUEST_OR_BOARD(10, 2));
}

TEST_F(cpu, timed_collection_of_a_busy_cpu)
{
	const uint64_t usec = stretched(10000);
	struct kept kept = {};
	pid_t pid;

	pid = spawn(hog, NULL);
	ASSERT_OK(open_cpu_set(&self->set, "cycles", 0, UPMC_KERNEL));
	ASSERT_OK(upmc_collect(self->set, usec, keep_result, &kept));
	ASSERT_OK(await_collection(self->set));
	kill_and_reap(pid);
	EXPECT_GE(kept.values[0], usec * GUEST_OR_BOARD(990, LEAST_MHZ));
	EXPECT_LE(kept.values[0], usec * GUEST_OR_BOARD(1010, MOST_MHZ));
}

TEST_F(cpu, beside_a_thread_set)
{
	struct upmc_set *thread;
	uint64_t counted;

	ASSERT_OK(upmc_open(&thread, "instructions", NULL));
	ASSERT_OK(open_cpu_set(&self->set, "instructions", 0, 0));
	ASSERT_OK(measure_spin(self->set, ROUNDS, &counted, 1));
	EXPECT_COUNT(counted, WORK);
	ASSERT_OK(measure_spin(thread, ROUNDS, &counted, 1));
	EXPECT_COUNT(counted, WORK);
	upmc_close(thread);
}

TEST_F(cpu, that_does_not_exist)
{
	EXPECT_ERROR(open_cpu_set(&self->set, "cycles", 9999, 0), ENXIO, "CPU 9999");
}

TEST_HARNESS_MAIN
