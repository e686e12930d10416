// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include "bench/cold.h"

#define LEAST_ROUNDS 5
#define BUDGET_NS 500000000
/* Beside a sample this long, a cold loop does not matter. */
#define LONG_SAMPLE_NS 1000000

bool upmc_cold_wants_round(const struct upmc_cold *cold, const struct upmc_sampler *sampler)
{
	if (!sampler->job->setup || sampler->shortest_ns > LONG_SAMPLE_NS)
		return false;
	if (cold->rounds < LEAST_ROUNDS)
		return true;
	return cold->rounds < UPMC_COLD_ROUNDS &&
	       upmc_clock_ns(CLOCK_MONOTONIC) - cold->start_ns < BUDGET_NS;
}

int upmc_cold_prepare_empty(struct upmc_cold *cold, struct upmc_sampler *sampler)
{
	const struct upmc_recording one = { .least = 1, .most = 1, .batch = 1, .without_setup = 1 };

	if (!cold->rounds)
		cold->start_ns = upmc_clock_ns(CLOCK_MONOTONIC);
	cold->rounds++;
	return upmc_sampler_record(sampler, &one);
}

int upmc_cold_prepare_job(struct upmc_cold *cold, struct upmc_sampler *sampler)
{
	const struct upmc_recording unkept = { .batch = sampler->batch, .without_setup = 1 };
	const struct upmc_samples *samples = &sampler->samples;

	if (samples->kept) {
		for (size_t i = 0; i <= sampler->nr_events; i++)
			cold->counts[i][cold->kept] = samples->counts[i];
		cold->kept++;
	}
	return upmc_sampler_record(sampler, &unkept);
}
