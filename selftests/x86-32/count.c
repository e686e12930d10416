// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A 32-bit process on the 64-bit kernel. suite.mk builds this and the library for i386. */
#include "x86/pmu.h"

TEST(counts_are_exact)
{
	struct upmc_set *set;
	uint64_t counts[FULL];

	ASSERT_EQ(4, sizeof(void *));
	ASSERT_OK(upmc_open(&set, FULL_SET, MODULE_OPTS()));
	ASSERT_OK(measure_spin(set, 20000, counts, FULL));
	EXPECT_COUNT(counts[0], 20000 * SPIN_LENGTH);
	EXPECT_COUNT(counts[3], 20000);
}

TEST(raw_cycles_advance)
{
	struct upmc_set *set;
	uint64_t before;

	ASSERT_OK(upmc_open(&set, "cycles", MODULE_OPTS()));
	before = upmc_cycles_raw(set);
	spin(4000);
	EXPECT_GT(5000, upmc_cycles_raw(set) - before - 4000 * SPIN_LENGTH);
}

TEST(a_loss_is_reported_and_mended)
{
	struct upmc_set *set;
	int thief;

	ASSERT_OK(upmc_open(&set, FULL_SET, MODULE_OPTS()));
	thief = neighbour_open(NEIGHBOUR_PINNED, -1, 0);
	EXPECT_LOST(set, "upmc_reset");
	close(thief);
	ASSERT_OK(upmc_reset(set));
	EXPECT_EXACT(set);
}

TEST_HARNESS_MAIN
