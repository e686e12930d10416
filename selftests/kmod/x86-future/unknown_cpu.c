// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* An Intel CPU that is newer than the module, Linux and libpfm4, and has the TSX erratum. */
#include "kmod/x86/pmu.h"

TEST(generic_raw_and_sysfs_events_count)
{
	struct upmc_set *set;
	uint64_t counts[3];

	ASSERT_OK(upmc_open(&set, "instructions,r00c0,cpu/branch-instructions/", MODULE_OPTS()));
	usleep(1000);
	ASSERT_OK(measure_spin(set, 1000, counts, 3));
	EXPECT_COUNT(counts[0], 1000 * SPIN_LENGTH);
	EXPECT_COUNT(counts[1], 1000 * SPIN_LENGTH);
	EXPECT_COUNT(counts[2], 1000);
}

/* From version 6 on, perf reaches the same counters through other MSRs. */
TEST(a_counter_that_perf_takes_is_noticed)
{
	struct upmc_set *set;

	ASSERT_EQ(0, take_spare_counter());
	ASSERT_OK(upmc_open(&set, "instructions,cycles,branches", MODULE_OPTS()));
	ASSERT_LE(0, neighbour_open(NEIGHBOUR_PINNED, -1, 0));
	EXPECT_LOST(set, "upmc_reset");
}

TEST(the_counter_that_tsx_corrupts_is_left_out)
{
	struct upmc_abi_info info = { .size = sizeof(info) };
	struct upmc_set *set;

	ASSERT_OK(upmc_module_info(&info));
	EXPECT_STREQ("Intel perfmon v9", info.name);
	EXPECT_EQ(0x7, info.counters);
	EXPECT_ERROR(upmc_open(&set, FULL_SET, MODULE_OPTS()), ENOSPC, "only 3 counters");
}

TEST_HARNESS_MAIN
