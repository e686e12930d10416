// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Lost counters, at chosen moments. suite.mk routes the library's reads and resets through here,
 * to a set of "ticks" that can be made to fail as a set does when perf takes its counters.
 */
#include <upmc/bench.h>

#include <kselftest_harness.h>

#include "results.h"
#include "workload.h"

static bool lost, stays_lost;

int real_read(struct upmc_set *set, uint64_t *values,
	      unsigned int n) __asm__("__real_upmc_read_slow");
int faulty_read(struct upmc_set *set, uint64_t *values,
		unsigned int n) __asm__("__wrap_upmc_read_slow");
int faulty_reset(struct upmc_set *set) __asm__("__wrap_upmc_reset");

int faulty_read(struct upmc_set *set, uint64_t *values, unsigned int n)
{
	return lost ? -ESTALE : real_read(set, values, n);
}

int faulty_reset(struct upmc_set *set)
{
	lost = stays_lost;
	return lost ? -ESTALE : 0;
}

TEST(a_loss_drops_the_open_calls_and_no_others)
{
	const struct upmc_thread *thread;

	ASSERT_OK(regions_in_memory("ticks"));
	for (int i = 0; i < 3; i++) {
		ASSERT_OK(upmc_region_begin("outer"));
		ASSERT_OK(upmc_region_begin("before"));
		ASSERT_OK(upmc_region_end("before"));
		ASSERT_OK(upmc_region_begin("during"));
		lost = i == 1;
		EXPECT_EQ(i == 1 ? -ESTALE : 0, upmc_region_end("during"));
		EXPECT_EQ(i == 1 ? -ESTALE : 0, upmc_region_read("outer", NULL, 0));
		lost = i == 1;
		ASSERT_OK(upmc_region_begin("after"));
		ASSERT_OK(upmc_region_end("after"));
		EXPECT_EQ(i == 1 ? -ESTALE : 0, upmc_region_end("outer"));
	}
	thread = snapshot()->threads;
	EXPECT_EQ(2, region_at(thread, "outer")->calls);
	EXPECT_EQ(1, region_at(thread, "outer")->lost);
	EXPECT_GE(region_at(thread, "outer")->total[1], region_at(thread, "outer")->self[1]);
	EXPECT_EQ(1, region_at(thread, "outer/during")->lost);
	EXPECT_EQ(3, region_at(thread, "outer/before")->calls);
	EXPECT_EQ(3, region_at(thread, "outer/after")->calls);
}

TEST(lost_samples_are_dropped_and_counted)
{
	const struct upmc_bench_opts opts = { .events = "ticks", .samples = 20 };
	const struct upmc_metric *some, *none;
	const struct upmc_result *result;
	struct upmc_bench *bench;
	int calls = 0;

	ASSERT_OK(upmc_bench_open(&bench, &opts));
	UPMC_BENCH(bench, "one in four", .batch = 1)
		lost = ++calls % 4 == 0;
	stays_lost = true;
	UPMC_BENCH(bench, "all", .batch = 1)
		lost = true;
	ASSERT_OK(upmc_bench_result(bench, &result));
	some = upmc_metric_find(result->benchmarks, "ticks");
	none = upmc_metric_find(result->benchmarks->next, "ticks");
	EXPECT_EQ(15, some->nr_samples);
	EXPECT_EQ(5, some->lost);
	EXPECT_EQ(0, none->nr_samples);
	EXPECT_EQ(20, none->lost);
	upmc_bench_close(bench);
}

TEST_HARNESS_MAIN
