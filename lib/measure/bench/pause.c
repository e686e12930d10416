// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Leaves a part of each call out of a sample. */
#include <errno.h>
#include <string.h>

#include "base/macros.h"
#include "bench/runner.h"

#define COST_SAMPLES 15

static __attribute__((cold, noinline)) void refuse(struct upmc_bench *bench, const char *what)
{
	if (bench->phase != UPMC_PHASE_NO_JOB)
		upmc_job_end(bench,
			     upmc_fail(-EINVAL, "benchmark \"%s\" %s", bench->job.name, what));
}

/*
 * Finds what a pause leaves in a sample, by resuming and pausing as a program does. The sample under
 * way is paused meanwhile, and gets its sums back afterwards.
 */
static __attribute__((cold, noinline)) void find_cost(struct upmc_bench *bench)
{
	struct upmc_sampler *sampler = &bench->sampler;
	const struct upmc_sampler before = *sampler;
	uint64_t costs[UPMC_MAX_QUANTITIES][COST_SAMPLES];

	sampler->knows_pause_cost = true;
	for (size_t i = 0; i < COST_SAMPLES; i++) {
		memset(sampler->sums, 0, sizeof(sampler->sums));
		upmc_bench_resume(bench);
		upmc_bench_pause(bench);
		for (size_t quantity = 0; quantity <= sampler->nr_events; quantity++)
			costs[quantity][i] = sampler->sums[quantity];
	}
	for (size_t quantity = 0; quantity <= sampler->nr_events; quantity++)
		sampler->pause_cost[quantity] = upmc_median_count(costs[quantity], COST_SAMPLES);
	memcpy(sampler->sums, before.sums, sizeof(before.sums));
	sampler->pauses = before.pauses;
	sampler->knows_pause_cost = !sampler->sample_is_lost;
}

__attribute__((noinline)) void upmc_bench_pause(struct upmc_bench *bench)
{
	struct upmc_sampler *sampler = &bench->sampler;

	if (unlikely(!sampler->calls || sampler->paused)) {
		refuse(bench,
		       sampler->paused ? "pauses twice" : "pauses outside its measured code");
		return;
	}
	upmc_sampler_stop(sampler, sampler->sums);
	upmc_profile_leave(&sampler->profile);
	sampler->paused = true;
	sampler->pauses++;
	if (unlikely(!sampler->knows_pause_cost))
		find_cost(bench);
}

__attribute__((noinline)) void upmc_bench_resume(struct upmc_bench *bench)
{
	if (unlikely(!bench->sampler.paused)) {
		refuse(bench, "resumes without a pause");
		return;
	}
	bench->sampler.paused = false;
	/* The first brings the reads back into the caches, and the second finds what they cost. */
	upmc_sampler_rehearse(&bench->sampler);
	upmc_sampler_rehearse(&bench->sampler);
	upmc_profile_enter(&bench->sampler.profile);
	upmc_sampler_start(&bench->sampler);
}
