// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A block counts exactly its own instructions. suite.mk builds this at each optimisation level. */
#include "exact.h"

TEST(blocks_count_their_own_length)
{
	const struct upmc_bench_opts opts = { .events = "instructions",
					      .samples = 5,
					      .warm_up_us = 1 };
	static const double lengths[] = { 0, 1, 37, 0, 300 };
	struct upmc_bench *bench;

	ASSERT_OK(upmc_bench_open(&bench, &opts));
	UPMC_BENCH(bench, "empty") {
	}
	UPMC_BENCH(bench, "one")
		NOPS(1);
	UPMC_BENCH(bench, "some", .batch = 3)
		NOPS(37);
	UPMC_BENCH(bench, "empty, alone", .batch = 1) {
	}
	UPMC_BENCH(bench, "many, alone", .batch = 1)
		NOPS(300);
	expect_lengths(_metadata, bench, lengths, ARRAY_SIZE(lengths));
	upmc_bench_close(bench);
}

TEST_HARNESS_MAIN
