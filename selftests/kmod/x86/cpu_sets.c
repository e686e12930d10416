// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What is particular to CPU sets on x86. */
#include <sched.h>
#include <sys/mman.h>

#include "pmu.h"

#define ON_CPU(n) MODULE_OPTS(.flags = UPMC_CPU, .cpu = (n))

static int spin_with_rdpmc_on_cpu_1(void *unused)
{
	if (neighbour_open(NEIGHBOUR_USER_READ, 0, -1) < 0 || pin_thread(0, 1))
		return 1;
	spin(4000);
	return 0;
}

/* The set on CPU 1 must show a process that runs there, and little else. */
#define EXPECT_CPU_1_COUNTS(set)                                           \
	do {                                                               \
		uint64_t before_[FULL], after_[FULL];                      \
		ASSERT_OK(upmc_read(set, before_, upmc_num_events(set)));  \
		ASSERT_EQ(0, reap(spawn(spin_with_rdpmc_on_cpu_1, NULL))); \
		ASSERT_OK(upmc_read(set, after_, upmc_num_events(set)));   \
		EXPECT_LE(4000 * SPIN_LENGTH, after_[0] - before_[0]);     \
		EXPECT_GT(4400 * SPIN_LENGTH, after_[0] - before_[0]);     \
	} while (0)

TEST_F(x86, a_cpu_set_counts_while_the_watchdog_comes_and_goes)
{
	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 1));
	ASSERT_OK(upmc_open(&self->set, FULL_SET, ON_CPU(1)));
	for (int on = 0; on < 3; on++) {
		EXPECT_CPU_1_COUNTS(self->set);
		ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, on % 2));
	}
}

/* Perf would wipe the counters that it had to leave as soon as a process with RDPMC came by. */
TEST_F(x86, a_cpu_set_survives_the_perf_events_that_it_pushes_off)
{
	struct neighbour_count before, after;
	int fd = -1;

	for (int i = 0; i < 6; i++)
		fd = neighbour_open(0, -1, 1);
	ASSERT_OK(upmc_open(&self->set, FULL_SET, ON_CPU(1)));
	EXPECT_CPU_1_COUNTS(self->set);

	upmc_close(self->set);
	self->set = NULL;
	ASSERT_EQ(0, neighbour_read(fd, &before));
	usleep(50000);
	ASSERT_EQ(0, neighbour_read(fd, &after));
	EXPECT_LT(before.running_ns, after.running_ns);
}

TEST_F(x86, a_cpu_set_reports_hotplug_and_recovers)
{
	ASSERT_OK(upmc_open(&self->set, "instructions", ON_CPU(1)));
	ASSERT_EQ(0, set_cpu_online(1, false));
	EXPECT_LOST(self->set, "offline");
	EXPECT_EQ(-ESTALE, upmc_reset(self->set));
	ASSERT_EQ(0, set_cpu_online(1, true));
	EXPECT_LOST(self->set, "offline");
	ASSERT_OK(upmc_reset(self->set));
	EXPECT_CPU_1_COUNTS(self->set);
}

TEST_F(x86, cpu_sets_and_thread_sets_count_side_by_side)
{
	struct upmc_set *thread, *extra;

	ASSERT_OK(upmc_open(&self->set, "instructions,branches", ON_CPU(1)));
	ASSERT_OK(upmc_open(&thread, "instructions,branches", MODULE_OPTS()));
	ASSERT_EQ(0, pin_thread(0, 1));
	EXPECT_EXACT(thread);
	EXPECT_EXACT(self->set);

	/* The library does not turn to perf for counters that only those two could give. */
	EXPECT_ERROR(upmc_open(&extra, "branches,branches", NULL), ENOSPC, "only");
	EXPECT_EXACT(thread);
	ASSERT_EQ(0, pin_thread(0, 0));
	EXPECT_CPU_1_COUNTS(self->set);
}

struct occupant {
	volatile bool running, released;
};

/* Returns 0 if it is released in time. Throttling would let others in after 0.95 s. */
static int occupy_cpu_1(void *arg)
{
	struct occupant *occupant = arg;

	if (pin_thread(0, 1) || sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 50 }))
		return 1;
	occupant->running = true;
	for (int i = 0; i < 100000 && !occupant->released; i++)
		spin(10);
	return !occupant->released;
}

TEST_F(x86, nobody_waits_for_a_real_time_task)
{
	struct occupant *occupant = mmap(NULL, sizeof(*occupant), PROT_READ | PROT_WRITE,
					 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	struct upmc_set *thread;
	pid_t child;

	ASSERT_NE(MAP_FAILED, occupant);
	ASSERT_LE(0, start_agent());
	child = spawn(occupy_cpu_1, occupant);
	while (!occupant->running)
		usleep(1000);
	ASSERT_OK(upmc_open(&self->set, "instructions,branches", ON_CPU(1)));
	ASSERT_OK(upmc_open(&thread, "instructions", MODULE_OPTS()));
	EXPECT_EXACT(thread);
	upmc_close(thread);
	occupant->released = true;
	EXPECT_EQ(0, reap(child));
	EXPECT_CPU_1_COUNTS(self->set);
}

TEST_HARNESS_MAIN
