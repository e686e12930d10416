// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* One pass of a benchmark: the events that fit on the counters together. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include <upmc/events.h>

#include "base/clock.h"
#include "bench/runner.h"

#define LEAST_SAMPLES 5
#define MOST_SAMPLES 101
#define BUDGET_NS 1000000000
/* For two classes of input. With fewer than the least, the t-test's threshold would not hold. */
#define LEAST_CLASS_SAMPLES 100
#define MOST_CLASS_SAMPLES 16000

/* What fits is tried anew for each pass, since the job may hold counters by then, for a region. */
bool upmc_pass_choose(struct upmc_bench *bench)
{
	bench->set_opts =
		(struct upmc_opts){ .size = sizeof(bench->set_opts), .flags = bench->set_flags };
	if (!bench->plan)
		return false;
	return upmc_plan_next_pass(bench->plan, &bench->divider, upmc_fits_on_counters,
				   &bench->set_opts);
}

int upmc_pass_open(struct upmc_bench *bench)
{
	struct upmc_sampler *sampler = &bench->sampler;
	int err;

	sampler->nr_events = 0;
	sampler->knows_pause_cost = false;
	/* Even time alone needs a set, to tell of context switches. */
	if (!bench->divider.nr)
		return upmc_open(&sampler->set, "ticks", &bench->set_opts);
	err = upmc_open(&sampler->set, bench->divider.list, &bench->set_opts);
	if (err)
		return err;
	sampler->nr_events = upmc_num_events(sampler->set);
	bench->counting.backends |= 1U << upmc_backend_of(sampler->set);
	return 0;
}

void upmc_pass_close(struct upmc_bench *bench)
{
	upmc_close(bench->sampler.set);
	bench->sampler.set = NULL;
}

/* The CPU time of the process, with the children that it has waited for. */
static uint64_t all_cpu_ns(void)
{
	return upmc_clock_ns(CLOCK_PROCESS_CPUTIME_ID) + upmc_children_cpu_ns();
}

/*
 * The thread's clock is read before the process's at the start, and after it here. So the time
 * between the two reads is never taken for that of other threads.
 */
static void note_cpu_time(struct upmc_bench *bench)
{
	uint64_t all_ns = all_cpu_ns() - bench->all_cpu_ns;
	uint64_t own_ns = upmc_clock_ns(CLOCK_THREAD_CPUTIME_ID) - bench->cpu_ns;

	for (unsigned int i = 0; i < bench->sampler.nr_classes; i++) {
		bench->benchmarks[i]->cpu_ns = own_ns;
		bench->benchmarks[i]->other_cpu_ns = all_ns > own_ns ? all_ns - own_ns : 0;
	}
}

const char *upmc_pass_quantity(const struct upmc_bench *bench, size_t quantity)
{
	return quantity ? bench->divider.names[quantity - 1] : UPMC_TIME;
}

int upmc_pass_prepare_job(struct upmc_bench *bench)
{
	struct upmc_recording job = { .least = bench->samples ?: LEAST_SAMPLES,
				      .most = bench->samples ?: MOST_SAMPLES,
				      .budget_ns = BUDGET_NS,
				      .batch = bench->sampler.batch };

	if (bench->sampler.nr_classes > 1) {
		job.least = MAX(bench->samples, LEAST_CLASS_SAMPLES);
		job.most = MAX(bench->samples ?: MOST_CLASS_SAMPLES, LEAST_CLASS_SAMPLES);
	}
	bench->cpu_ns = upmc_clock_ns(CLOCK_THREAD_CPUTIME_ID);
	bench->all_cpu_ns = all_cpu_ns();
	return upmc_sampler_record(&bench->sampler, &job);
}

static size_t count_class(const struct upmc_samples *samples, unsigned int input_class)
{
	size_t n = 0;

	for (size_t i = 0; i < samples->kept; i++)
		if (samples->classes[i] == input_class)
			n++;
	return n;
}

/* Makes a series of one quantity, from the samples of one class. Returns NULL without memory. */
static struct upmc_metric *make_series(struct upmc_bench *bench, size_t quantity,
				       unsigned int input_class)
{
	const struct upmc_samples *samples = &bench->sampler.samples;
	const struct upmc_overhead *overhead = &bench->overhead[quantity];
	const uint64_t *all = &samples->counts[quantity * samples->room];
	size_t n = count_class(samples, input_class), pauses = 0;
	struct upmc_metric *series = upmc_result_alloc(bench->result, 1, sizeof(*series));
	uint64_t *counts = upmc_result_alloc(bench->result, n, sizeof(*counts));
	bool *switched = upmc_result_alloc(bench->result, n, sizeof(*switched));

	if (!series || !counts || !switched)
		return NULL;
	series->name = upmc_pass_quantity(bench, quantity);
	series->pass = bench->pass;
	series->lost = samples->lost;
	series->counts = counts;
	series->switched = switched;
	for (size_t i = 0; i < samples->kept; i++) {
		if (samples->classes[i] != input_class)
			continue;
		counts[series->nr_samples] =
			upmc_without_pauses(overhead, all[i], samples->pauses[i]);
		switched[series->nr_samples++] = samples->switched[i];
		pauses += samples->pauses[i];
	}
	if (n)
		upmc_describe_overhead(series, overhead, bench->sampler.batch,
				       (double)pauses / (double)n);
	upmc_series_summarise(bench->result, series, bench->sampler.batch);
	return series;
}

int upmc_pass_collect(struct upmc_bench *bench)
{
	struct upmc_samples *samples = &bench->sampler.samples;

	/* A sample is of no use without an overhead to subtract. */
	if (!bench->overhead_known) {
		samples->lost += samples->kept;
		samples->kept = 0;
	}
	if (!bench->pass)
		note_cpu_time(bench);
	for (unsigned int input_class = 0; input_class < bench->sampler.nr_classes; input_class++) {
		struct upmc_benchmark *benchmark = bench->benchmarks[input_class];

		benchmark->batch = bench->sampler.batch;
		/* Time is reported from the first pass. */
		for (size_t i = bench->pass ? 1 : 0; i <= bench->sampler.nr_events; i++)
			upmc_benchmark_link_series(benchmark, make_series(bench, i, input_class));
	}
	return upmc_result_check(bench->result);
}
