// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A hypervisor offers a fixed counter that stands still. */
#include "collect/fixed-counters/fixed.h"

TEST_F(x86, open_cycles_is_refused)
{
	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 0));
	EXPECT_ERROR(upmc_open_cycles(true), EOPNOTSUPP, "RDTSC");
	EXPECT_CLOSED();
	ASSERT_OK(upmc_open(&self->set, FULL_SET, MODULE_OPTS()));
	EXPECT_EXACT(self->set);
}

TEST_HARNESS_MAIN
