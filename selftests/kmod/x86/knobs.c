// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Thread sets under each setting of the rdpmc knob and the NMI watchdog. */
#include <signal.h>

#include "pmu.h"

TEST_F(x86, rdpmc_1_and_2_work)
{
	for (long knob = 1; knob <= 2; knob++) {
		struct upmc_set *set;

		ASSERT_EQ(0, write_setting(RDPMC_KNOB, knob));
		ASSERT_OK(upmc_open(&set, FULL_SET, MODULE_OPTS()));
		EXPECT_EXACT(set);
		ASSERT_EQ(0, write_setting(RDPMC_KNOB, 3 - knob));
		EXPECT_EXACT(set);
		upmc_close(set);
	}
}

TEST_F(x86, rdpmc_0_is_refused_by_name_and_perf_steps_in)
{
	ASSERT_EQ(0, write_setting(RDPMC_KNOB, 0));
	EXPECT_ERROR(upmc_open(&self->set, "instructions", MODULE_OPTS()), EACCES, "/rdpmc");
	ASSERT_OK(upmc_open(&self->set, "instructions", NULL));
	EXPECT_STREQ("perf", upmc_backend(self->set));
	EXPECT_TRUE(strstr(upmc_fallback_reason(self->set), "/rdpmc"));
	EXPECT_EXACT(self->set);
}

TEST_F(x86, rdpmc_0_is_refused_for_a_second_set_too)
{
	struct upmc_set *second;

	ASSERT_OK(upmc_open(&self->set, "instructions", MODULE_OPTS()));
	ASSERT_EQ(0, write_setting(RDPMC_KNOB, 0));
	EXPECT_ERROR(upmc_open(&second, "instructions", MODULE_OPTS()), EACCES, "/rdpmc");
	ASSERT_EQ(0, write_setting(RDPMC_KNOB, 1));
	EXPECT_EXACT(self->set);
}

static int read_after_rdpmc_0(void *unused)
{
	struct upmc_set *set;
	uint64_t value;

	return upmc_open(&set, "instructions", MODULE_OPTS()) || write_setting(RDPMC_KNOB, 0) ||
	       upmc_read(set, &value, 1);
}

/* A limit that the manual states. Perf's own readers fare the same. */
TEST_F(x86, rdpmc_0_under_an_open_set_faults_its_reader)
{
	EXPECT_EQ(-SIGSEGV, reap(spawn(read_after_rdpmc_0, NULL)));
}

static int read_after_close(void *unused)
{
	struct upmc_set *set;

	if (upmc_open(&set, "instructions", MODULE_OPTS()))
		return 1;
	upmc_close(set);
	return (int)bare_read();
}

TEST_F(x86, rdpmc_ends_with_the_last_set)
{
	ASSERT_EQ(0, write_setting(RDPMC_KNOB, 1));
	EXPECT_EQ(-SIGSEGV, reap(spawn(read_after_close, NULL)));
}

TEST_F(x86, the_watchdog_comes_and_goes_under_a_full_set)
{
	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 1));
	ASSERT_OK(upmc_open(&self->set, FULL_SET, MODULE_OPTS()));
	for (int round = 0; round < 4; round++) {
		ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, round % 2));
		ASSERT_EQ(0, pin_thread(0, round / 2));
		EXPECT_EXACT(self->set);
	}
}

TEST_F(x86, the_watchdog_takes_amds_sixth_counter_back)
{
	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 0));
	if (!is_amd()) {
		EXPECT_ERROR(upmc_open(&self->set, FULL_SET ",cycles", MODULE_OPTS()), ENOSPC,
			     "only 4 counters");
		return;
	}
	ASSERT_OK(upmc_open(&self->set, FULL_SET ",cycles,cycles", MODULE_OPTS()));
	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 1));
	EXPECT_LOST(self->set, "upmc_reset");
	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 0));
	ASSERT_OK(upmc_reset(self->set));
	EXPECT_EXACT(self->set);
}

/* On Intel, perf has a fixed counter to offer that the module has not. */
TEST_F(x86, a_shortage_names_the_largest_set_that_opens)
{
	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 1));
	EXPECT_ERROR(upmc_open(&self->set, FULL_SET ",branch-misses,cycles", NULL), ENOSPC,
		     "only 5 counters");
	ASSERT_OK(upmc_open(&self->set, FULL_SET ",branch-misses", NULL));
	EXPECT_EXACT(self->set);
}

TEST_HARNESS_MAIN
