/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Takes the samples of one phase, each a batch of calls, from within UPMC_BENCH_LOOP(). */
#ifndef UPMC_BENCH_SAMPLER_H
#define UPMC_BENCH_SAMPLER_H

#include <upmc/bench.h>

#include "base/clock.h"
#include "bench/profile.h"
#include "result/result.h"

/* What a phase records, after a first sample that it discards. */
struct upmc_recording {
	size_t least, most; /* samples */
	uint64_t budget_ns; /* after which the least are enough */
	size_t batch;
	size_t without_setup; /* how many samples come before the first set-up, with the discarded one */
};

/* The samples of a phase. The arrays of counts have @room for time, then as much for each event. */
struct upmc_samples {
	size_t room, kept, lost;
	uint64_t *counts;
	uint64_t *reads; /* the last rehearsal of each sample that paused */
	size_t nr_reads;
	size_t *pauses;
	bool *switched;
	uint8_t *classes; /* of the input, in a test for constant time; else 0 */
};

struct upmc_sampler {
	/* What to measure, and with what. */
	struct upmc_job *job; /* its n is the size, or the class of input, to measure now */
	struct upmc_set *set;
	unsigned int nr_events; /* with none, the set only tells of context switches */
	uint64_t warm_up_ns;
	unsigned int nr_classes; /* of input; 1, except in a test for constant time */
	unsigned short random[3]; /* for nrand48() */
	struct upmc_profile profile;

	/* What the warm-up found. */
	size_t batch;
	uint64_t shortest_ns; /* of its samples at that batch */

	/* What a pause leaves in a sample, by quantity. The first pause of a pass finds that out. */
	double pause_cost[UPMC_MAX_QUANTITIES];
	bool knows_pause_cost;

	/* The phase under way. */
	bool warms_up;
	struct upmc_recording recording;
	struct upmc_samples samples;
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
	uint64_t reads[UPMC_MAX_QUANTITIES];
};

/* Each of these prepares a phase, which the loop then runs. */
void upmc_sampler_warm_up(struct upmc_sampler *sampler);
int upmc_sampler_record(struct upmc_sampler *sampler, const struct upmc_recording *recording);

/* Ends the sample under way, if any, and starts the next. */
const size_t *upmc_sampler_next(struct upmc_sampler *sampler);

/*
 * These two bound an interval, whose counts are added to @sums. Starting gives the member @calls,
 * and stopping the monotonic time.
 */
const size_t *upmc_sampler_start(struct upmc_sampler *sampler);
uint64_t upmc_sampler_stop(struct upmc_sampler *sampler, uint64_t *sums);

/* Reads as around an interval with nothing in it, and leaves the counts in the member @reads. */
void upmc_sampler_rehearse(struct upmc_sampler *sampler);

void upmc_sampler_release(struct upmc_sampler *sampler);

#endif /* UPMC_BENCH_SAMPLER_H */
