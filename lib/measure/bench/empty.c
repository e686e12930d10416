// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The phases of a pass that sample empty calls, to find what the runner itself counts. */
#include <string.h>
#include <sys/param.h>

#include <upmc/events.h>

#include "bench/runner.h"

#define EMPTY_SAMPLES 31
/* Single calls are cheap unless the reads are system calls, and need many samples on a coarse clock. */
#define MOST_SINGLE_SAMPLES 501
#define SINGLE_BUDGET_NS 200000
#define LEAST_MANY 1024

int upmc_empty_prepare_single(struct upmc_bench *bench)
{
	const struct upmc_recording single = { .least = EMPTY_SAMPLES,
					       .most = MOST_SINGLE_SAMPLES,
					       .budget_ns = SINGLE_BUDGET_NS,
					       .batch = 1,
					       .without_setup = SIZE_MAX };

	memset(&bench->cold, 0, sizeof(bench->cold));
	return upmc_sampler_record(&bench->sampler, &single);
}

int upmc_empty_prepare_many(struct upmc_bench *bench)
{
	const struct upmc_recording many = { .least = EMPTY_SAMPLES,
					     .most = EMPTY_SAMPLES,
					     .batch = MAX(bench->sampler.batch, LEAST_MANY),
					     .without_setup = SIZE_MAX };

	return upmc_sampler_record(&bench->sampler, &many);
}

void upmc_empty_note_single(struct upmc_bench *bench)
{
	const struct upmc_samples *samples = &bench->sampler.samples;

	bench->overhead_known = samples->kept > 0;
	if (!bench->overhead_known)
		return;
	for (size_t i = 0; i <= bench->sampler.nr_events; i++) {
		struct upmc_overhead *overhead = &bench->overhead[i];

		overhead->overlaps = i == 0 || upmc_event_overlaps(upmc_pass_quantity(bench, i));
		overhead->single = upmc_usual_count(overhead, &samples->counts[i * samples->room],
						    samples->kept);
	}
}

void upmc_empty_note_many(struct upmc_bench *bench)
{
	const struct upmc_samples *samples = &bench->sampler.samples;

	if (!samples->kept) {
		bench->overhead_known = false;
		return;
	}
	for (size_t i = 0; i <= bench->sampler.nr_events; i++) {
		bench->overhead[i].nr_many = bench->sampler.recording.batch;
		bench->overhead[i].many =
			upmc_median_count(&samples->counts[i * samples->room], samples->kept);
	}
}

void upmc_empty_complete(struct upmc_bench *bench)
{
	const struct upmc_samples *samples = &bench->sampler.samples;
	struct upmc_cold *cold = &bench->cold;

	for (size_t i = 0; i <= bench->sampler.nr_events; i++) {
		struct upmc_overhead *overhead = &bench->overhead[i];
		uint64_t *reads = &samples->reads[i * samples->room];

		overhead->cold = (struct upmc_usual){ 0 };
		if (cold->kept)
			overhead->cold = upmc_usual_count(overhead, cold->counts[i], cold->kept);
		overhead->reads = 0;
		if (samples->nr_reads)
			overhead->reads =
				upmc_usual_count(overhead, reads, samples->nr_reads).count;
		overhead->pause = bench->sampler.pause_cost[i];
	}
}
