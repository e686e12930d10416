// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A program and a library that are built for ARMv6, on an ARMv7 core. */
#include <kselftest_harness.h>

#include <upmc/ticks.h>

#include "watch.h"
#include "workload.h"

#ifndef __clang_analyzer__
_Static_assert(__ARM_ARCH == 6, "suite.mk chooses the architecture");
#endif

TEST(reads_are_inline_and_exact)
{
	struct upmc_set *set;
	uint64_t counts[3];
	int errs[2];

	ASSERT_OK(upmc_open(&set, "instructions:uk", NULL));
	ASSERT_TRUE(upmc_read_inline(set, counts, 1));
	errs[0] = upmc_read(set, &counts[0], 1);
	errs[1] = upmc_read(set, &counts[1], 1);
	ASSERT_OK(errs[0]);
	ASSERT_OK(errs[1]);
	/* With the kernel counted, a system call would add hundreds. */
	EXPECT_LT(counts[1] - counts[0], 60);
	upmc_close(set);

	ASSERT_OK(upmc_open(&set, "instructions", NULL));
	ASSERT_OK(measure_spin(set, 1000, counts, 1));
	EXPECT_COUNT(counts[0], 1000 * SPIN_LENGTH);
}

TEST(the_ticks_of_a_collection_are_its_time)
{
	struct kept kept = {};
	struct upmc_set *set;

	ASSERT_OK(upmc_open(&set, "instructions,ticks", NULL));
	ASSERT_OK(upmc_collect(set, 1000000, keep_result, &kept));
	ASSERT_OK(await_collection(set));
	EXPECT_EQ(100, (kept.values[1] + upmc_ticks_hz() / 200) * 100 / upmc_ticks_hz());
}

TEST_HARNESS_MAIN
