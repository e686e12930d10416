/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Takes a series of samples, each one batch of calls, from within UPMC_BENCH_LOOP(). */
#ifndef UPMC_MEASURE_SAMPLER_H
#define UPMC_MEASURE_SAMPLER_H

#include <upmc/bench.h>

#include "measure/result.h"

struct upmc_sampler {
	/* What to measure, and with what. */
	const struct upmc_job *job; /* its n is the size to measure now */
	struct upmc_set *set;
	unsigned int nr_events; /* with none, the set only tells of context switches */
	uint64_t warm_up_ns;

	/* What the warm-up found. */
	size_t batch;
	uint64_t sample_ns; /* set-up included */

	/* The series under way. A warm-up wants no samples. */
	size_t wanted, kept, lost;
	uint64_t *counts; /* @wanted for time, then as many for each event */
	bool *switched;
	bool with_setup;
	bool finished;
	size_t taken;
	unsigned int long_in_a_row;
	uint64_t series_start_ns;

	/* The sample under way. */
	size_t calls; /* what the loop is told to make; 0 ends it */
	uint64_t setup_start_ns;
	uint32_t switches;
	int start_error;
	uint64_t start[UPMC_MAX_METRICS];
};

/* Each of these prepares a series, which the loop then runs. */
void upmc_sampler_warm_up(struct upmc_sampler *sampler);
int upmc_sampler_record(struct upmc_sampler *sampler, size_t wanted, bool with_setup);

/* Ends the sample under way, if any, and starts the next. */
const size_t *upmc_sampler_next(struct upmc_sampler *sampler);

void upmc_sampler_release(struct upmc_sampler *sampler);

#endif /* UPMC_MEASURE_SAMPLER_H */
