// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* One pass of a benchmark: the events that fit on the counters together. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include <upmc/events.h>

#include "base/clock.h"
#include "bench/runner.h"

#define OVERHEAD_SAMPLES 31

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

int upmc_pass_prepare_empty(struct upmc_bench *bench)
{
	return upmc_sampler_record(&bench->sampler, OVERHEAD_SAMPLES, false);
}

/* The CPU time of the process, with the children that it has waited for. */
static uint64_t all_cpu_ns(void)
{
	struct rusage children = { 0 };

	getrusage(RUSAGE_CHILDREN, &children);
	return upmc_clock_ns(CLOCK_PROCESS_CPUTIME_ID) +
	       (children.ru_utime.tv_sec + children.ru_stime.tv_sec) * NSEC_PER_SEC +
	       (children.ru_utime.tv_usec + children.ru_stime.tv_usec) * 1000ULL;
}

/*
 * The thread's clock is read before the process's at the start, and after it here. So the time
 * between the two reads is never taken for that of other threads.
 */
static void note_cpu_time(struct upmc_bench *bench)
{
	uint64_t all_ns = all_cpu_ns() - bench->all_cpu_ns;
	uint64_t own_ns = upmc_clock_ns(CLOCK_THREAD_CPUTIME_ID) - bench->cpu_ns;

	bench->benchmark->cpu_ns = own_ns;
	bench->benchmark->other_cpu_ns = all_ns > own_ns ? all_ns - own_ns : 0;
}

/* The overhead of each quantity is its median over the samples of the empty loop. */
static void note_overhead(struct upmc_bench *bench)
{
	const struct upmc_sampler *sampler = &bench->sampler;

	bench->overhead_known = sampler->kept > 0;
	if (!bench->overhead_known)
		return;
	for (size_t quantity = 0; quantity <= sampler->nr_events; quantity++) {
		double counts[OVERHEAD_SAMPLES];

		for (size_t i = 0; i < sampler->kept; i++)
			counts[i] = (double)sampler->counts[quantity * sampler->wanted + i];
		upmc_sort(counts, sampler->kept);
		bench->overhead[quantity] = (uint64_t)counts[sampler->kept / 2];
	}
}

int upmc_pass_prepare_job(struct upmc_bench *bench)
{
	note_overhead(bench);
	bench->cpu_ns = upmc_clock_ns(CLOCK_THREAD_CPUTIME_ID);
	bench->all_cpu_ns = all_cpu_ns();
	return upmc_sampler_record(&bench->sampler, bench->samples, true);
}

static void add_series(struct upmc_bench *bench, size_t i, const bool *switched, size_t kept)
{
	const struct upmc_sampler *sampler = &bench->sampler;
	struct upmc_metric *series = upmc_result_alloc(bench->result, 1, sizeof(*series));
	uint64_t *counts = upmc_result_alloc(bench->result, kept, sizeof(*counts));

	if (!series || !counts)
		return;
	series->name = i ? bench->divider.names[i - 1] : UPMC_TIME;
	series->pass = bench->pass;
	series->lost = sampler->kept + sampler->lost - kept;
	series->overhead = kept ? bench->overhead[i] : 0;
	series->nr_samples = kept;
	series->counts =
		memcpy(counts, &sampler->counts[i * sampler->wanted], kept * sizeof(*counts));
	series->switched = switched;
	upmc_series_summarise(bench->result, series, sampler->batch);
	upmc_append(bench->series_tail, series);
}

int upmc_pass_collect(struct upmc_bench *bench)
{
	const struct upmc_sampler *sampler = &bench->sampler;
	/* A sample is of no use without an overhead to subtract. */
	size_t kept = bench->overhead_known ? sampler->kept : 0;
	bool *switched = upmc_result_alloc(bench->result, kept, sizeof(*switched));

	if (!switched)
		return upmc_no_memory();
	if (!bench->pass)
		note_cpu_time(bench);
	memcpy(switched, sampler->switched, kept * sizeof(*switched));
	/* Time is reported from the first pass. */
	for (size_t i = bench->pass ? 1 : 0; i <= sampler->nr_events; i++)
		add_series(bench, i, switched, kept);
	return upmc_result_check(bench->result);
}
