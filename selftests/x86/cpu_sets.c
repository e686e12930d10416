// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What is particular to CPU sets on x86. */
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

TEST_F(x86, a_cpu_set_names_the_watchdog)
{
	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 1));
	EXPECT_ERROR(upmc_open(&self->set, "instructions", ON_CPU(1)), EBUSY, "nmi_watchdog=0");
	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 0));
	ASSERT_OK(upmc_open(&self->set, "instructions", ON_CPU(1)));
	EXPECT_CPU_1_COUNTS(self->set);

	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 1));
	EXPECT_CPU_1_COUNTS(self->set);
	/* The watchdog found no room on CPU 1, and tries again only when it is restarted. */
	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 0));
}

/* Perf would wipe the counters that it had to leave as soon as a process with RDPMC came by. */
TEST_F(x86, a_cpu_set_survives_the_perf_events_that_it_pushes_off)
{
	struct neighbour_count before, after;
	int fd = -1;

	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 0));
	for (int i = 0; i < 6; i++)
		fd = neighbour_open(0, -1, 1);
	ASSERT_OK(upmc_open(&self->set, FULL_SET, ON_CPU(1)));
	ASSERT_EQ(0, neighbour_read(fd, &before));
	EXPECT_CPU_1_COUNTS(self->set);
	ASSERT_EQ(0, neighbour_read(fd, &after));
	EXPECT_EQ(before.running_ns, after.running_ns);

	upmc_close(self->set);
	self->set = NULL;
	usleep(50000);
	ASSERT_EQ(0, neighbour_read(fd, &after));
	EXPECT_LT(before.running_ns, after.running_ns);
}

TEST_F(x86, a_cpu_set_reports_hotplug_and_recovers)
{
	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 0));
	ASSERT_OK(upmc_open(&self->set, "instructions", ON_CPU(1)));
	ASSERT_EQ(0, set_cpu_online(1, false));
	EXPECT_LOST(self->set, "offline");
	EXPECT_EQ(-ESTALE, upmc_reset(self->set));
	ASSERT_EQ(0, set_cpu_online(1, true));
	EXPECT_LOST(self->set, "offline");
	ASSERT_OK(upmc_reset(self->set));
	EXPECT_CPU_1_COUNTS(self->set);
}

TEST_F(x86, a_cpu_set_wins_over_a_thread_set)
{
	struct upmc_set *thread;

	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 0));
	ASSERT_OK(upmc_open(&self->set, "instructions", ON_CPU(1)));
	ASSERT_OK(upmc_open(&thread, "instructions", MODULE_OPTS()));
	EXPECT_EXACT(thread);
	ASSERT_EQ(0, pin_thread(0, 1));
	EXPECT_LOST(thread, "CPU set");
	EXPECT_EQ(-ESTALE, upmc_reset(thread));

	ASSERT_EQ(0, pin_thread(0, 0));
	ASSERT_OK(upmc_reset(thread));
	EXPECT_EXACT(thread);
	EXPECT_CPU_1_COUNTS(self->set);
}

TEST_HARNESS_MAIN
