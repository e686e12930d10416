// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The benchmark runner's bookkeeping, which needs no PMU. */
#include <math.h>
#include <sched.h>

#include <upmc/bench.h>

#include <kselftest_harness.h>

#include "workload.h"

struct calls {
	size_t setups, runs;
};

static void set_up(void *arg, size_t n)
{
	((struct calls *)arg)->setups++;
}

static void run(void *arg, size_t n)
{
	((struct calls *)arg)->runs++;
}

FIXTURE(runner)
{
	struct upmc_bench *bench;
	const struct upmc_result *result;
	struct calls calls;
};

static FIXTURE_SETUP(runner)
{
	const struct upmc_bench_opts opts = { .events = " Ticks, ", .filter = "^[^_]*$" };

	ASSERT_OK(upmc_bench_open(&self->bench, &opts));
}

static FIXTURE_TEARDOWN(runner)
{
	upmc_bench_close(self->bench);
}

TEST_F(runner, each_call_gets_its_set_up_unless_a_batch_is_given)
{
	struct upmc_job job = UPMC_JOB("one", .run = run, .setup = set_up, .arg = &self->calls);

	ASSERT_OK(upmc_bench_run(self->bench, &job));
	EXPECT_LT(5, self->calls.runs);
	EXPECT_EQ(self->calls.runs, self->calls.setups);
	self->calls = (struct calls){ 0 };
	job.name = "seven";
	job.batch = 7;
	ASSERT_OK(upmc_bench_run(self->bench, &job));
	EXPECT_EQ(self->calls.runs, 7 * self->calls.setups);
}

TEST_F(runner, a_sweep_ends_on_its_greatest_size)
{
	static const size_t sizes[] = { 3, 12, 48, 50 };
	const struct upmc_benchmark *benchmark;
	uint64_t seen = 0;
	char name[16];

	UPMC_BENCH(self->bench, "s", .n = 3, .n_max = 50, .n_factor = 4, .unit = "byte")
		seen |= 1ULL << upmc_n;
	UPMC_BENCH(self->bench, "filtered_out")
		seen |= 1;
	ASSERT_OK(upmc_bench_result(self->bench, &self->result));
	benchmark = self->result->benchmarks;
	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++, benchmark = benchmark->next) {
		snprintf(name, sizeof(name), "s/%zu", sizes[i]);
		EXPECT_STREQ(name, benchmark->name);
		EXPECT_EQ(sizes[i], benchmark->work);
		EXPECT_LT(100, benchmark->batch);
		EXPECT_STREQ("ticks", benchmark->metrics->next->name);
		seen ^= 1ULL << sizes[i];
	}
	EXPECT_EQ(NULL, benchmark);
	EXPECT_EQ(0, seen);
}

static void leave_early(struct upmc_bench *bench)
{
	UPMC_BENCH(bench, "left")
		return;
}

TEST_F(runner, a_bad_job_is_refused_and_the_others_run)
{
	struct upmc_job job = UPMC_JOB("good", .run = run, .arg = &self->calls);

	leave_early(self->bench);
	ASSERT_OK(upmc_bench_run(self->bench, &job));
	EXPECT_ERROR(upmc_bench_run(self->bench, &job), EEXIST, "\"good\"");
	job.n_max = 8;
	EXPECT_ERROR(upmc_bench_run(self->bench, &job), EINVAL, "cannot sweep");
	job = (struct upmc_job)UPMC_JOB("no unit", .run = run, .work = 3);
	EXPECT_ERROR(upmc_bench_run(self->bench, &job), EINVAL, "unit");
	job = (struct upmc_job)UPMC_JOB("no function");
	EXPECT_ERROR(upmc_bench_run(self->bench, &job), EINVAL, "no function");
	job.name = NULL;
	EXPECT_ERROR(upmc_bench_run(self->bench, &job), EINVAL, "needs a name");

	EXPECT_ERROR(upmc_bench_result(self->bench, &self->result), ECANCELED, "\"left\"");
	EXPECT_STREQ("good", self->result->benchmarks->name);
	EXPECT_EQ(NULL, self->result->benchmarks->next);
}

static void pause_in_set_up(void *bench, size_t n)
{
	upmc_bench_pause(bench);
}

TEST_F(runner, a_set_up_cannot_pause)
{
	UPMC_BENCH(self->bench, "paused", .setup = pause_in_set_up, .arg = self->bench) {
	}
	EXPECT_ERROR(upmc_bench_result(self->bench, &self->result), EINVAL, "outside its measured");
}

TEST(pinning_lasts_until_the_close)
{
	struct upmc_bench_opts opts = { .flags = UPMC_BENCH_PIN,
					.cpu = sched_getcpu(),
					.events = "" };
	cpu_set_t before, during, after;
	struct upmc_bench *bench;

	sched_getaffinity(0, sizeof(before), &before);
	ASSERT_OK(upmc_bench_open(&bench, &opts));
	sched_getaffinity(0, sizeof(during), &during);
	upmc_bench_close(bench);
	EXPECT_TRUE(CPU_COUNT(&during) == 1 && CPU_ISSET(opts.cpu, &during));
	opts.cpu = 8000;
	EXPECT_ERROR(upmc_bench_open(&bench, &opts), ENXIO, "CPU 8000");
	sched_getaffinity(0, sizeof(after), &after);
	EXPECT_TRUE(CPU_EQUAL(&before, &after));
}

TEST(percentiles_interpolate)
{
	double values[] = { 40, 10, 30, 20 };

	upmc_sort(values, 4);
	EXPECT_TRUE(upmc_percentile(values, 4, 0) == 10);
	EXPECT_TRUE(upmc_percentile(values, 4, 50) == 25);
	EXPECT_TRUE(upmc_percentile(values, 4, 100) == 40);
	EXPECT_TRUE(upmc_percentile(values, 1, 99) == 10);
}

TEST(a_ratio_needs_both_events_at_one_privilege_level)
{
	static const char *const names[] = { "instructions:k", "CYCLES:u", "instructions" };
	static const double values[] = { 7, 200, 500 };
	double ratio;

	EXPECT_STREQ("IPC", upmc_ratio(0, names, values, 2, &ratio));
	EXPECT_TRUE(isnan(ratio));
	upmc_ratio(0, names, values, 3, &ratio);
	EXPECT_TRUE(ratio == 2.5);
}

/* As if the last call of the warm-up were preempted. */
static void stall_once(void *calls, size_t n)
{
	if (++*(int *)calls == 2)
		usleep(100000);
}

TEST(a_stall_in_the_warm_up_costs_no_samples)
{
	const struct upmc_bench_opts opts = { .events = "", .warm_up_us = 1 };
	int calls = 0;
	const struct upmc_job job = UPMC_JOB("stall", .run = stall_once, .arg = &calls, .batch = 1);
	const struct upmc_result *result;
	struct upmc_bench *bench;

	ASSERT_OK(upmc_bench_open(&bench, &opts));
	ASSERT_OK(upmc_bench_run(bench, &job));
	ASSERT_OK(upmc_bench_result(bench, &result));
	EXPECT_EQ(101, result->benchmarks->metrics->nr_samples);
	upmc_bench_close(bench);
}

TEST_HARNESS_MAIN
