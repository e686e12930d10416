// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What the runner counts for functions of a known length. */
#include <unistd.h>

#include <upmc/region.h>

#include "exact.h"

#define FOUR "instructions,instructions,instructions,instructions"
#define TWELVE FOUR "," FOUR "," FOUR

static void empty(void *arg, size_t n)
{
}

static void hundred(void *arg, size_t n)
{
	NOPS(100);
}

static void spin_n(void *arg, size_t n)
{
	spin(n);
}

FIXTURE(runner)
{
	struct upmc_bench *bench;
};

static FIXTURE_SETUP(runner)
{
	const struct upmc_bench_opts opts = { .events = "cycles,instructions",
					      .samples = 9,
					      .warm_up_us = 1 };

	ASSERT_OK(upmc_bench_open(&self->bench, &opts));
}

static FIXTURE_TEARDOWN(runner)
{
	upmc_bench_close(self->bench);
}

static const struct upmc_benchmark *run(struct __test_metadata *_metadata, struct upmc_bench *bench,
					struct upmc_job job)
{
	const struct upmc_result *result;

	ASSERT_OK(upmc_bench_run(bench, &job));
	ASSERT_OK(upmc_bench_result(bench, &result));
	ASSERT_NE(NULL, result->benchmarks);
	return result->benchmarks;
}

TEST_F(runner, functions_count_their_own_length)
{
	static const double lengths[] = { 0, 100, 100 };
	const struct upmc_job jobs[] = {
		UPMC_JOB("empty", .run = empty),
		UPMC_JOB("hundred", .run = hundred),
		UPMC_JOB("after a set-up", .run = hundred, .setup = spin_n, .n = 100),
	};

	for (size_t i = 0; i < ARRAY_SIZE(jobs); i++)
		run(_metadata, self->bench, jobs[i]);
	expect_lengths(_metadata, self->bench, lengths, ARRAY_SIZE(lengths));
}

/* In a guest each instruction takes a cycle, and so does each of the loop's. */
TEST_F(runner, cycles_keep_the_loop_and_ipc_has_it_in_both_parts)
{
	const struct upmc_benchmark *benchmark;
	const struct upmc_metric *cycles;
	double ipc;

	if (on_board())
		SKIP(return, "cycles are exact only in the guests");
	benchmark = run(_metadata, self->bench, (struct upmc_job)UPMC_JOB("empty", .run = empty));
	run(_metadata, self->bench, (struct upmc_job)UPMC_JOB("hundred", .run = hundred));
	UPMC_BENCH(self->bench, "paused", .setup = spin_n, .n = 1) {
		upmc_bench_pause(self->bench);
		upmc_bench_resume(self->bench);
	}

	cycles = upmc_metric_find(benchmark, "cycles");
	EXPECT_TRUE(cycles->median > 0 && upmc_metric_bound(benchmark, cycles) >= cycles->median);
	EXPECT_TRUE(upmc_metric_find(benchmark->next, "cycles")->median == 100 + cycles->median);
	for (; benchmark; benchmark = benchmark->next) {
		EXPECT_STREQ("IPC", upmc_benchmark_ratio(benchmark, 0, &ipc));
		EXPECT_TRUE(ipc == 1) TH_LOG("%s: %f", benchmark->name, ipc);
	}
}

#if defined(__aarch64__) || defined(__arm__)
#define RAW_EVENTS "r08,r11"
#elif defined(__riscv)
#define RAW_EVENTS "instructions,r2" /* the architecture gives no raw event a meaning */
#else
#define RAW_EVENTS "r00c0,cpu/event=0xc0,cmask=1/"
#endif

TEST(a_raw_event_loses_the_loop_only_if_it_adds_up)
{
	const struct upmc_bench_opts opts = { .events = RAW_EVENTS, .samples = 5, .warm_up_us = 1 };
	const struct upmc_metric *instructions;
	struct upmc_bench *bench;

	ASSERT_OK(upmc_bench_open(&bench, &opts));
	instructions = run(_metadata, bench, (struct upmc_job)UPMC_JOB("hundred", .run = hundred))
			       ->metrics->next;
	EXPECT_TRUE(fabs(instructions->median - 100) < 0.5);
	EXPECT_TRUE(instructions->next->overlaps);
	upmc_bench_close(bench);
}

TEST_F(runner, a_sweep_follows_the_size)
{
	const struct upmc_job job = UPMC_JOB("spin", .run = spin_n, .n = 10, .n_max = 100,
					     .n_factor = 10, .unit = "round");
	const struct upmc_benchmark *small = run(_metadata, self->bench, job);

	ASSERT_NE(NULL, small->next);
	EXPECT_COUNT(upmc_metric_find(small->next, "instructions")->median -
			     upmc_metric_find(small, "instructions")->median,
		     90 * SPIN_LENGTH);
	EXPECT_GT(small->batch, small->next->batch);
}

TEST_F(runner, the_conditions_name_the_back_end_and_the_clock)
{
	const struct upmc_result *result;
	const struct upmc_pair *conditions;

	run(_metadata, self->bench, (struct upmc_job)UPMC_JOB("empty", .run = empty));
	ASSERT_OK(upmc_bench_result(self->bench, &result));
	conditions = result->conditions;
	EXPECT_STREQ(getenv("UPMC_BACKEND") ?: "module", upmc_pair_find(conditions, "backend"));
	EXPECT_STREQ("cycles,instructions", upmc_pair_find(conditions, "events"));
	EXPECT_STRNE("unknown", upmc_pair_find(conditions, "cpu"));
	EXPECT_LT(100, strtol(upmc_pair_find(conditions, "effective_mhz"), NULL, 10));
	EXPECT_GT(10000, strtol(upmc_pair_find(conditions, "effective_mhz"), NULL, 10));
}

static void sleep_every_other(void *arg, size_t n)
{
	if (++*(int *)arg % 2)
		usleep(2000);
}

TEST_F(runner, switched_samples_are_kept_and_flagged)
{
	int calls = 0;
	const struct upmc_job job =
		UPMC_JOB("sleep", .run = sleep_every_other, .arg = &calls, .batch = 1);
	const struct upmc_metric *time = run(_metadata, self->bench, job)->metrics;

	ASSERT_EQ(9, time->nr_samples);
	for (size_t i = 0; i < time->nr_samples; i++)
		EXPECT_TRUE(time->switched[i] || time->counts[i] < 2000000);
	EXPECT_LE(4, time->nr_switched);
	EXPECT_GT(9, time->nr_switched);
}

/* Takes counters until four are left for "instructions". */
static struct upmc_set *leave_four_counters(struct __test_metadata *_metadata)
{
	const struct upmc_opts module = { .backend = UPMC_BACKEND_MODULE };
	static const char many[] = TWELVE "," TWELVE "," FOUR "," FOUR;
	struct upmc_set *set = NULL;
	size_t fit = 32;
	char list[sizeof(many)];

	for (; !set && fit; fit -= !set) {
		snprintf(list, fit * sizeof("instructions"), "%s", many);
		upmc_open(&set, list, &module);
	}
	upmc_close(set);
	if (fit <= 4)
		return NULL;
	list[(fit - 4) * sizeof("instructions")] = '\0';
	ASSERT_OK(upmc_open(&set, list, &module));
	return set;
}

static bool twelve_fit(void)
{
	struct upmc_set *set;

	if (!on_board() || upmc_open(&set, TWELVE, NULL))
		return false;
	upmc_close(set);
	return true;
}

TEST(twelve_events_take_extra_passes)
{
	const struct upmc_bench_opts opts = { .events = TWELVE, .samples = 5, .warm_up_us = 1 };
	bool module = !getenv("UPMC_BACKEND");
	struct upmc_set *others = module ? leave_four_counters(_metadata) : NULL;
	const struct upmc_benchmark *benchmark;
	const struct upmc_metric *last;
	struct upmc_bench *bench;

	if (!module && twelve_fit())
		SKIP(return, "this CPU counts twelve events in one pass");
	ASSERT_OK(upmc_bench_open(&bench, &opts));
	benchmark = run(_metadata, bench, (struct upmc_job)UPMC_JOB("empty", .run = empty));
	run(_metadata, bench, (struct upmc_job)UPMC_JOB("hundred", .run = hundred));
	UPMC_BENCH(bench, "block")
		NOPS(23);
	EXPECT_EQ(12, expect_length(_metadata, benchmark, 0));
	EXPECT_EQ(12, expect_length(_metadata, benchmark->next, 100));
	EXPECT_EQ(12, expect_length(_metadata, benchmark->next->next, 23));
	for (last = benchmark->metrics; last->next;)
		last = last->next;
	EXPECT_LE(module ? 2 : 1, last->pass);
	EXPECT_GE(others ? 2 : 3, last->pass);
	upmc_bench_close(bench);
	upmc_close(others);
}

static void in_a_region(void *arg, size_t n)
{
	upmc_region_begin("inside");
	upmc_region_end("inside");
	++*(uint64_t *)arg;
}

TEST_F(runner, a_region_works_inside_a_benchmark)
{
	const struct upmc_region_opts opts = { .flags = UPMC_REGION_NO_FILE,
					       .events = "instructions" };
	uint64_t calls = 0;
	const struct upmc_job job = UPMC_JOB("region", .run = in_a_region, .arg = &calls);
	const struct upmc_benchmark *benchmark;
	struct upmc_result *regions;

	ASSERT_OK(upmc_region_configure(&opts));
	benchmark = run(_metadata, self->bench, job);
	ASSERT_OK(upmc_result_snapshot(&regions));
	EXPECT_EQ(calls, regions->threads->regions->calls);
	EXPECT_LT(0, regions->threads->regions->min[1]);
	EXPECT_GT(upmc_metric_find(benchmark, "instructions")->min,
		  regions->threads->regions->min[1]);
	upmc_result_free(regions);
}

TEST_HARNESS_MAIN
