// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A 32-bit process on the 64-bit kernel. suite.mk builds this and the library for it. */
#include <errno.h>
#include <unistd.h>

#include <kselftest_harness.h>

#include "neighbour.h"
#include "workload.h"

#define EVENTS "instructions,instructions,cycles,instructions"
#define NR_EVENTS 4

static const struct upmc_opts from_module = { sizeof(from_module), .backend = UPMC_BACKEND_MODULE };

TEST(counts_are_exact)
{
	struct upmc_set *set;
	uint64_t counts[NR_EVENTS];

	ASSERT_EQ(4, sizeof(void *));
	ASSERT_OK(upmc_open(&set, EVENTS, &from_module));
	ASSERT_OK(measure_spin(set, 20000, counts, NR_EVENTS));
	EXPECT_COUNT(counts[0], 20000 * SPIN_LENGTH);
	EXPECT_COUNT(counts[3], 20000 * SPIN_LENGTH);
}

TEST(raw_cycles_advance)
{
	struct upmc_set *set;
	uint64_t before;

	ASSERT_OK(upmc_open(&set, "cycles", &from_module));
	before = upmc_cycles_raw(set);
	spin(4000);
	EXPECT_GT(5000, upmc_cycles_raw(set) - before - 4000 * SPIN_LENGTH);
}

/* Only on x86 can perf take a counter. */
#ifdef __i386__
TEST(a_loss_is_reported_and_mended)
{
	struct upmc_set *set;
	uint64_t count;
	int thieves[8];

	ASSERT_OK(upmc_open(&set, EVENTS, &from_module));
	for (size_t i = 0; i < ARRAY_SIZE(thieves); i++)
		thieves[i] = neighbour_open(NEIGHBOUR_PINNED, -1, 0);
	EXPECT_ERROR(upmc_read(set, &count, 1), ESTALE, "upmc_reset");
	for (size_t i = 0; i < ARRAY_SIZE(thieves); i++)
		close(thieves[i]);
	ASSERT_OK(upmc_reset(set));
	ASSERT_OK(measure_spin(set, 100, &count, 1));
	EXPECT_COUNT(count, 100 * SPIN_LENGTH);
}
#endif

TEST_HARNESS_MAIN
