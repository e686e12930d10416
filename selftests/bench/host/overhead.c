// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What the runner takes off its samples. The counts are given, or are page faults. */
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include <upmc/bench.h>

#include <kselftest_harness.h>

#include "bench/overhead.h"
#include "result/result.h"
#include "workload.h"

struct figures {
	double median, bound;
};

/* Works out a sample of @batch calls with @pauses, which counted @count. */
static struct figures work_out(struct upmc_overhead overhead, size_t batch, size_t pauses,
			       uint64_t count)
{
	const struct upmc_benchmark benchmark = { .batch = batch };
	struct upmc_result *result = upmc_result_new();
	const bool switched = false;
	struct upmc_metric series = { .nr_samples = 1, .counts = &count, .switched = &switched };
	struct figures figures;

	count = upmc_without_pauses(&overhead, count, pauses);
	upmc_describe_overhead(&series, &overhead, batch, (double)pauses);
	upmc_series_summarise(result, &series, batch);
	figures = (struct figures){ series.median, upmc_metric_bound(&benchmark, &series) };
	upmc_result_free(result);
	return figures;
}

/* A core on which a sample's reads take 100 cycles, and an empty call 9. */
static const struct upmc_overhead cycles = { .overlaps = true,
					     .single.count = 109,
					     .many = 9100,
					     .nr_many = 1000,
					     .reads = 80,
					     .pause = 90 };

/* There the call runs in the shadow of a chain of dependent instructions. */
static uint64_t batch_of_chains(uint64_t batch, uint64_t length)
{
	return 100 + batch * (length > 9 ? length : 9);
}

TEST(the_loop_stays_in_cycles)
{
	for (size_t batch = 10; batch <= 1000; batch *= 10) {
		struct figures figures = work_out(cycles, batch, 0, batch_of_chains(batch, 24));

		EXPECT_TRUE(figures.median == 24);
		EXPECT_TRUE(isnan(figures.bound));
	}
}

TEST(what_the_loop_may_hide_is_an_upper_bound)
{
	for (uint64_t length = 0; length < 18; length++) {
		double bound = work_out(cycles, 1000, 0, batch_of_chains(1000, length)).bound;

		EXPECT_TRUE(bound >= length && bound < fmax(length, 9) + 0.1);
	}
	/* A single call is also in doubt if it is short beside the reads. */
	EXPECT_TRUE(work_out(cycles, 1, 0, batch_of_chains(1, 24)).bound >= 24);
	EXPECT_TRUE(isnan(work_out(cycles, 1, 0, batch_of_chains(1, 300)).bound));
}

TEST(only_the_reads_of_a_pause_come_off_cycles)
{
	EXPECT_TRUE(work_out(cycles, 100, 200, batch_of_chains(100, 60) + 16000).median == 60);
}

TEST(all_of_the_runner_comes_off_instructions)
{
	struct upmc_overhead instructions = cycles;
	struct figures figures;

	instructions.overlaps = false;
	figures = work_out(instructions, 7, 14, 100 + 7 * (9 + 2) + 14 * 90);
	EXPECT_TRUE(figures.median == 2);
	EXPECT_TRUE(isnan(figures.bound));
}

TEST(what_a_set_up_adds_comes_off_too)
{
	struct upmc_overhead cold = cycles;

	cold.cold.count = 3009;
	EXPECT_TRUE(work_out(cold, 1, 0, 3000 + 5000).median == 5000);
	EXPECT_TRUE(work_out(cold, 1, 0, 3009).bound >= 9);
}

/* Reads of 23 ns, on a clock that steps by 10, and one that was interrupted. */
TEST(the_reads_are_found_between_the_steps_of_a_clock)
{
	uint64_t counts[] = { 20, 30, 20, 20, 30, 20, 90000, 20, 20, 30, 20 };

	EXPECT_TRUE(upmc_usual_count(&cycles, counts, ARRAY_SIZE(counts)).count == 23);
}

static __attribute__((noinline, aligned(4096))) void measure_nothing(struct upmc_bench *bench,
								     const struct upmc_job *job)
{
	UPMC_BENCH_JOB(bench, *job) {
	}
}

/* The loop must then be faulted in, which is the coldest that it can be. */
static __attribute__((aligned(4096))) void unmap_the_loop(void *drops, size_t n)
{
	uintptr_t page = (uintptr_t)measure_nothing & -(uintptr_t)getpagesize();

	if (madvise((void *)page, 1, MADV_DONTNEED) == 0)
		++*(int *)drops;
}

TEST(an_empty_block_costs_nothing_after_a_cold_set_up)
{
	const struct upmc_bench_opts opts = { .events = "page-faults", .warm_up_us = 1 };
	int drops = 0;
	const struct upmc_job job = UPMC_JOB("cold", .setup = unmap_the_loop, .arg = &drops);
	const struct upmc_result *result;
	const struct upmc_metric *faults;
	struct upmc_bench *bench;

	if (upmc_bench_open(&bench, &opts) == -EACCES)
		SKIP(return, "this user may not use perf");
	ASSERT_NE(NULL, bench);
	measure_nothing(bench, &job);
	ASSERT_OK(upmc_bench_result(bench, &result));
	faults = upmc_metric_find(result->benchmarks, "page-faults");
	ASSERT_LT(0, drops);
	EXPECT_LT(0, faults->counts[0]);
	EXPECT_TRUE(faults->median == 0);
	upmc_bench_close(bench);
}

TEST_HARNESS_MAIN
