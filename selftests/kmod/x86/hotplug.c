// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A thread's set, while another CPU goes and comes. */
#include <sys/wait.h>

#include "pmu.h"

#define CYCLES 40

static int cycle_cpu_1(void *unused)
{
	for (int i = 0; i < CYCLES; i++) {
		int fd = neighbour_open(0, -1, 1);

		usleep(1000 + 100 * i);
		if (fd < 0 || set_cpu_online(1, false) || set_cpu_online(1, true))
			return 1;
		close(fd);
	}
	return 0;
}

/*
 * Beside an event of the thread's own, a reset has perf reschedule each CPU that has events. Perf
 * refuses that for a CPU on its way down, which still shows as online.
 */
TEST_F(x86, a_reset_is_not_failed_by_a_cpu_that_is_going_offline)
{
	unsigned int failures = 0;
	pid_t child;
	int status;

	ASSERT_EQ(0, pin_thread(0, 0));
	child = spawn(cycle_cpu_1, NULL);
	ASSERT_LE(0, neighbour_open(0, 0, -1));
	ASSERT_OK(upmc_open(&self->set, "instructions", MODULE_OPTS()));
	while (!waitpid(child, &status, WNOHANG))
		failures += upmc_reset(self->set) != 0;
	EXPECT_EQ(0, status);
	EXPECT_EQ(0, failures) TH_LOG("%s", upmc_errmsg());
	EXPECT_EXACT(self->set);
}

TEST_HARNESS_MAIN
