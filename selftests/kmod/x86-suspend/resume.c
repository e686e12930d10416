// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Suspend to RAM clears the PMU, and in the guests it leaves the global enable closed. */
#include <fcntl.h>

#include "collect/fixed-counters/fixed.h"

#define ALARM "/sys/class/rtc/rtc0/wakealarm"

static int put(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC);
	int err = dprintf(fd, "%s", text) < 0 ? -errno : 0;

	close(fd);
	return err;
}

static int suspend(void *unused)
{
	return put("/sys/power/mem_sleep", "deep") || put(ALARM, "+2") ||
	       put("/sys/power/state", "mem");
}

/* Without the watchdog, perf has no reason to open the global enable. */
TEST_F(x86, sets_count_after_resume)
{
	struct upmc_set *cpu;
	uint64_t count;

	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 0));
	ASSERT_OK(upmc_open(&self->set, "instructions", MODULE_OPTS()));
	ASSERT_OK(upmc_open(&cpu, "instructions", MODULE_OPTS(.flags = UPMC_CPU)));
	spin(4000);
	ASSERT_EQ(0, reap(spawn(suspend, NULL)));

	for (int i = 0; i < 2; i++) {
		ASSERT_EQ(0, pin_thread(0, i));
		EXPECT_EXACT(self->set);
	}
	ASSERT_OK(upmc_read(self->set, &count, 1));
	EXPECT_LE(4200 * SPIN_LENGTH, count);
	EXPECT_GT(4400 * SPIN_LENGTH, count);

	/* The CPU's set was on the counters when they lost power. */
	ASSERT_EQ(0, pin_thread(0, 0));
	EXPECT_LOST(cpu, "upmc_reset");
	ASSERT_OK(upmc_reset(cpu));
	EXPECT_EXACT(cpu);
}

/* AMD has no fixed counters. */
TEST_F(x86, open_cycles_outlasts_a_suspend_or_is_refused)
{
	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 0));
	if (is_amd()) {
		EXPECT_ERROR(upmc_open_cycles(true), EOPNOTSUPP, "RDTSC");
		return;
	}
	ASSERT_OK(upmc_open_cycles(true));
	ASSERT_EQ(0, reap(spawn(suspend, NULL)));
	EXPECT_OPEN();
	ASSERT_OK(upmc_open_cycles(false));
}

TEST_HARNESS_MAIN
