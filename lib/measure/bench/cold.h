/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Samples an empty call after the job's set-up, which may push the runner's loop out of the caches.
 * In each round the job then runs too, since a set-up may leave something for it to undo.
 */
#ifndef UPMC_BENCH_COLD_H
#define UPMC_BENCH_COLD_H

#include "bench/sampler.h"

#define UPMC_COLD_ROUNDS 31

/* Start it zeroed. */
struct upmc_cold {
	size_t rounds, kept;
	uint64_t start_ns;
	uint64_t counts[UPMC_MAX_QUANTITIES][UPMC_COLD_ROUNDS];
};

bool upmc_cold_wants_round(const struct upmc_cold *cold, const struct upmc_sampler *sampler);

/* These prepare the two phases of a round: that of the empty loop, and then that of the job's. */
int upmc_cold_prepare_empty(struct upmc_cold *cold, struct upmc_sampler *sampler);
int upmc_cold_prepare_job(struct upmc_cold *cold, struct upmc_sampler *sampler);

#endif /* UPMC_BENCH_COLD_H */
