// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* One pass of a benchmark: the events that fit on the counters together. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <upmc/events.h>

#include "measure/bench.h"

#define OVERHEAD_SAMPLES 31

/*
 * The list grows until it no longer opens. This is done anew for each pass, since the job may
 * hold counters of its own by then, for a region.
 */
int upmc_pass_open(struct upmc_bench *bench)
{
	struct upmc_opts opts = { .size = sizeof(opts) };
	struct upmc_sampler *sampler = &bench->sampler;
	char list[2 * UPMC_MAX_LIST_BYTES] = "ticks";
	size_t length = 0;
	int err;

	sampler->nr_events = 0;
	for (size_t i = bench->first_event; i < bench->counting.nr_events; i++) {
		size_t longer = length + snprintf(list + length, sizeof(list) - length, "%s%s",
						  length ? "," : "", bench->events[i]);

		if (longer >= sizeof(list) || upmc_open(&sampler->set, list, &opts)) {
			/* The first event stays, for the open below to give its error. */
			if (length)
				list[length] = '\0';
			break;
		}
		/* A module that is out of counters must end the pass, not fall back to perf. */
		if (upmc_backend_of(sampler->set) == UPMC_BACKEND_MODULE)
			opts.backend = UPMC_BACKEND_MODULE;
		upmc_close(sampler->set);
		length = longer;
	}
	err = upmc_open(&sampler->set, list, &opts);
	if (err || !bench->counting.nr_events)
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

int upmc_pass_calibrate(struct upmc_bench *bench)
{
	struct upmc_sampler *sampler = &bench->sampler;
	int err = upmc_sampler_record(sampler, OVERHEAD_SAMPLES, false);

	if (err)
		return err;
	bench->empty(bench);
	bench->overhead_known = sampler->kept;
	for (size_t metric = 0; sampler->kept && metric <= sampler->nr_events; metric++) {
		double counts[OVERHEAD_SAMPLES];

		for (size_t i = 0; i < sampler->kept; i++)
			counts[i] = (double)sampler->counts[metric * sampler->wanted + i];
		upmc_sort(counts, sampler->kept);
		bench->overhead[metric] = (uint64_t)counts[sampler->kept / 2];
	}
	return upmc_sampler_record(sampler, bench->nr_samples, true);
}

static void add_metric(struct upmc_bench *bench, size_t i, const bool *switched, size_t kept)
{
	const struct upmc_sampler *sampler = &bench->sampler;
	struct upmc_metric *metric = upmc_result_alloc(bench->result, 1, sizeof(*metric));
	uint64_t *counts = upmc_result_alloc(bench->result, kept, sizeof(*counts));

	if (!metric || !counts)
		return;
	metric->name = i ? bench->events[bench->first_event + i - 1] : UPMC_TIME;
	metric->pass = bench->pass;
	metric->lost = sampler->wanted - kept;
	metric->overhead = kept ? bench->overhead[i] : 0;
	metric->nr_samples = kept;
	metric->counts =
		memcpy(counts, &sampler->counts[i * sampler->wanted], kept * sizeof(*counts));
	metric->switched = switched;
	upmc_metric_summarise(bench->result, metric, sampler->batch);
	upmc_append(bench->metric_tail, metric);
}

int upmc_pass_collect(struct upmc_bench *bench)
{
	const struct upmc_sampler *sampler = &bench->sampler;
	/* A sample is of no use without an overhead to subtract. */
	size_t kept = bench->overhead_known ? sampler->kept : 0;
	bool *switched = upmc_result_alloc(bench->result, kept, sizeof(*switched));

	if (!switched)
		return upmc_no_memory();
	memcpy(switched, sampler->switched, kept * sizeof(*switched));
	/* Time is reported from the first pass. */
	for (size_t i = bench->pass ? 1 : 0; i <= sampler->nr_events; i++)
		add_metric(bench, i, switched, kept);
	return upmc_result_check(bench->result);
}
