// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The library on an architecture that the module does not know. suite.mk compiles it in. */
#include <kselftest_harness.h>

#include <upmc/ticks.h>

#include "workload.h"

TEST(perf_counts_through_the_same_calls)
{
	uint64_t first[3], second[3], cycles;
	struct upmc_set *set;

	ASSERT_EQ(UPMC_PROTOCOL_NONE, UPMC_ARCH_PROTOCOL);
	unsetenv("UPMC_BACKEND");
	ASSERT_OK(upmc_open(&set, "instructions,cycles,ticks", NULL));
	EXPECT_STREQ("perf", upmc_backend(set));

	cycles = upmc_cycles_raw(set);
	ASSERT_OK(upmc_read(set, first, 3));
	spin(4000);
	ASSERT_OK(upmc_read_relaxed(set, second, 3));
	EXPECT_LE(4000 * SPIN_LENGTH, second[0] - first[0]);
	EXPECT_GE(4004 * SPIN_LENGTH, second[0] - first[0]);
	EXPECT_LT(second[1] - first[1], upmc_cycles_raw(set) - cycles);
	EXPECT_LT(first[2], second[2]);
	EXPECT_EQ(1000000000, upmc_ticks_hz());
}

TEST_HARNESS_MAIN
