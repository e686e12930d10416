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
	char frame[65536]; /* puts the loop's variables out of an instruction's reach */

	upmc_keep(&frame[0]);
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

#ifdef __OPTIMIZE__
struct key {
	unsigned char bytes[16384];
};

static __attribute__((noinline)) struct key make_key(void)
{
	return (struct key){ { 1 } };
}

TEST(keeping_an_object_does_not_copy_it)
{
	const struct upmc_bench_opts opts = { .events = "instructions",
					      .samples = 5,
					      .warm_up_us = 1 };
	const struct upmc_result *result;
	static struct key key;
	struct key *pointer = &key;
	struct upmc_bench *bench;

	upmc_keep(make_key());
	upmc_keep((struct key){ { 1, 2 } });
	upmc_hide(pointer);
	ASSERT_OK(upmc_bench_open(&bench, &opts));
	UPMC_BENCH(bench, "keep")
		upmc_keep(*pointer);
	ASSERT_OK(upmc_bench_result(bench, &result));
	/* At most, its address is fetched. */
	EXPECT_GT(3, upmc_metric_find(result->benchmarks, "instructions")->median);
	upmc_bench_close(bench);
}
#endif

TEST_HARNESS_MAIN
