// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <kselftest_harness.h>
#include <sphinxbase/profile.h>

#include "board.h"
#include "machine.h"

/* The guests' cores run at one cycle per nanosecond. */
TEST(measures_the_clock)
{
	EXPECT_LE(GUEST_OR_BOARD(950, LEAST_MHZ), host_pclk(0));
	EXPECT_GE(GUEST_OR_BOARD(1001, MOST_MHZ), host_pclk(0));
}

TEST(is_zero_without_a_counter)
{
	setenv("UPMC_BACKEND", "module", 1);
	ASSERT_EQ(0, drop_privileges());
	EXPECT_EQ(0, host_pclk(0));
}

TEST_HARNESS_MAIN
