// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What a benchmark does while it is paused is not counted. */
#include "exact.h"

/* The instructions that call the two functions, through the dynamic linker's stubs. */
#define MOST_PER_PAUSE 8

static const struct upmc_bench_opts opts = { .events = "instructions",
					     .samples = 5,
					     .warm_up_us = 1 };

static double median_of(const struct upmc_benchmark *benchmark, const char *metric)
{
	return upmc_metric_find(benchmark, metric)->median;
}

TEST(a_pause_leaves_only_its_calls)
{
	const struct upmc_benchmark *empty, *full;
	const struct upmc_result *result;
	struct upmc_bench *bench;

	ASSERT_OK(upmc_bench_open(&bench, &opts));
	UPMC_BENCH(bench, "empty", .batch = 4) {
		upmc_bench_pause(bench);
		upmc_bench_resume(bench);
	}
	UPMC_BENCH(bench, "full", .batch = 4) {
		upmc_bench_pause(bench);
		spin(1000);
		upmc_bench_resume(bench);
		NOPS(100);
	}
	ASSERT_OK(upmc_bench_result(bench, &result));
	empty = result->benchmarks;
	full = empty->next;
	EXPECT_GE(MOST_PER_PAUSE, fabs(median_of(empty, "instructions")));
	EXPECT_GE(MOST_PER_PAUSE, fabs(median_of(full, "instructions") - 100));
	EXPECT_GT(100 * SPIN_LENGTH, median_of(full, "time"));
	upmc_bench_close(bench);
}

static void expect_refusal(struct __test_metadata *_metadata, const char *calls, const char *cause)
{
	const struct upmc_result *result;
	struct upmc_bench *bench;

	ASSERT_OK(upmc_bench_open(&bench, &opts));
	UPMC_BENCH(bench, "wrong", .batch = 1) {
		for (const char *call = calls; *call; call++)
			(*call == 'p' ? upmc_bench_pause : upmc_bench_resume)(bench);
	}
	UPMC_BENCH(bench, "right")
		NOPS(7);
	EXPECT_ERROR(upmc_bench_result(bench, &result), EINVAL, cause);
	EXPECT_STREQ("right", result->benchmarks->name);
	EXPECT_EQ(1, expect_length(_metadata, result->benchmarks, 7));
	upmc_bench_close(bench);
}

TEST(an_unmatched_call_fails_its_job_alone)
{
	expect_refusal(_metadata, "p", "while it is paused");
	expect_refusal(_metadata, "ppr", "twice");
	expect_refusal(_metadata, "r", "without a pause");
}

TEST_HARNESS_MAIN
