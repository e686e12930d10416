/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Takes the samples of one phase, each a batch of calls, from within UPMC_BENCH_LOOP(). */
#ifndef UPMC_BENCH_SAMPLER_H
#define UPMC_BENCH_SAMPLER_H

#include <upmc/bench.h>

#include "base/clock.h"
#include "result/result.h"

struct upmc_sampler {
	/* What to measure, and with what. */
	const struct upmc_job *job; /* its n is the size to measure now */
	struct upmc_set *set;
	unsigned int nr_events; /* with none, the set only tells of context switches */
	uint64_t warm_up_ns;

	/* What the warm-up found. */
	size_t batch;

	/* What a pause leaves in a sample, by quantity. The first pause of a pass finds that out. */
	uint64_t pause_cost[UPMC_MAX_QUANTITIES];
	bool knows_pause_cost;

	/* The phase under way. A warm-up wants no samples. */
	size_t wanted, kept, lost;
	uint64_t *counts; /* @wanted for time, then as many for each event */
	bool *switched;
	bool on_budget; /* it ends early if it takes too long */
	bool with_setup;
	bool finished;
	size_t taken; /* with the first, which is discarded */
	unsigned int long_in_a_row; /* samples of the warm-up that took long enough */
	uint64_t phase_start_ns;

	/* The sample under way. */
	size_t calls; /* what the loop is told to make; 0 ends it */
	uint32_t switches;
	bool paused, sample_is_lost;
	size_t pauses;
	uint64_t start_ns, resumed_ns;
	struct upmc_mark mark;
	uint64_t sums[UPMC_MAX_QUANTITIES]; /* time, then the events */
};

/* Each of these prepares a phase, which the loop then runs. A @wanted of 0 is the default. */
void upmc_sampler_warm_up(struct upmc_sampler *sampler);
int upmc_sampler_record(struct upmc_sampler *sampler, size_t wanted, bool with_setup);

/* Ends the sample under way, if any, and starts the next. */
const size_t *upmc_sampler_next(struct upmc_sampler *sampler);

/* These read the events first and last, so that a sample holds as little of them as it can. */
UPMC_ALWAYS_INLINE uint64_t upmc_sampler_stop(struct upmc_sampler *sampler)
{
	uint64_t now_ns;

	if (sampler->nr_events) {
		int err = upmc_end(sampler->set, &sampler->mark, sampler->sums + 1,
				   sampler->nr_events);

		if (err)
			sampler->sample_is_lost = true;
	}
	now_ns = upmc_clock_ns(CLOCK_MONOTONIC);
	sampler->sums[0] += now_ns - sampler->resumed_ns;
	return now_ns;
}

/* An error here shows at the next stop. */
UPMC_ALWAYS_INLINE void upmc_sampler_start(struct upmc_sampler *sampler)
{
	sampler->resumed_ns = upmc_clock_ns(CLOCK_MONOTONIC);
	if (sampler->nr_events)
		upmc_begin(sampler->set, &sampler->mark, sampler->nr_events);
}

void upmc_sampler_release(struct upmc_sampler *sampler);

#endif /* UPMC_BENCH_SAMPLER_H */
