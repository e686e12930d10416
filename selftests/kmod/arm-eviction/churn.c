// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Flexible perf events give way to the module, also while they come and go on another CPU. */
#include <signal.h>
#include <sys/ioctl.h>

#include <kselftest_harness.h>

#include <upmc/module.h>

#include "machine.h"
#include "neighbour.h"
#include "workload.h"

#define NR_EVENTS 2
#define ROUNDS 200

/* PMCCNTR is idle from when its event is disabled until perf next places the events anew. */
static int pass_cycle_counter_on(void *unused)
{
	int fds[NR_EVENTS];

	if (pin_thread(0, 1))
		return 1;
	for (int i = 0; i < NR_EVENTS; i++) {
		fds[i] = neighbour_open(NEIGHBOUR_CYCLES, -1, 1);
		if (fds[i] < 0)
			return 1;
	}
	for (int i = 0;; i = (i + 1) % NR_EVENTS) {
		if (ioctl(fds[i], PERF_EVENT_IOC_DISABLE, 0))
			return 1;
		if (ioctl(fds[i], PERF_EVENT_IOC_ENABLE, 0))
			return 1;
	}
}

TEST(open_cycles_get_a_counter_that_changes_hands)
{
	int refusals = 0;
	pid_t neighbour;

	ASSERT_EQ(0, pin_thread(0, 0));
	neighbour = spawn(pass_cycle_counter_on, NULL);
	for (int round = 0; round < ROUNDS; round++) {
		usleep(2000);
		if (upmc_open_cycles(true))
			refusals++;
		ASSERT_OK(upmc_open_cycles(false));
	}
	EXPECT_EQ(0, refusals);
	EXPECT_EQ(-SIGKILL, kill_and_reap(neighbour));
}

TEST_HARNESS_MAIN
