// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "bench/sampler.h"

/* Long beside the reads around a sample, and short enough that most samples see no interrupt. */
#define SAMPLE_NS 50000
#define MAX_BATCH (1 << 30)

#define MIN_SAMPLES 5
#define MAX_SAMPLES 101
#define BUDGET_NS 1000000000

static void begin_phase(struct upmc_sampler *sampler, size_t wanted, bool with_setup)
{
	sampler->wanted = wanted;
	sampler->with_setup = with_setup && sampler->job->setup;
	sampler->kept = 0;
	sampler->lost = 0;
	sampler->taken = 0;
	sampler->long_in_a_row = 0;
	sampler->calls = 0;
	sampler->finished = false;
	sampler->phase_start_ns = upmc_clock_ns(CLOCK_MONOTONIC);
}

void upmc_sampler_warm_up(struct upmc_sampler *sampler)
{
	sampler->batch = sampler->job->batch ?: 1;
	begin_phase(sampler, 0, true);
}

int upmc_sampler_record(struct upmc_sampler *sampler, size_t wanted, bool with_setup)
{
	sampler->on_budget = !wanted;
	wanted = wanted ?: MAX_SAMPLES;
	upmc_sampler_release(sampler);
	sampler->counts = calloc(wanted, (1 + sampler->nr_events) * sizeof(*sampler->counts));
	sampler->switched = calloc(wanted, sizeof(*sampler->switched));
	if (!sampler->counts || !sampler->switched)
		return upmc_no_memory();
	begin_phase(sampler, wanted, with_setup);
	return 0;
}

void upmc_sampler_release(struct upmc_sampler *sampler)
{
	free(sampler->counts);
	free(sampler->switched);
	sampler->counts = NULL;
	sampler->switched = NULL;
}

/* One long sample proves nothing: a page fault or a preemption may have made it so. */
static void end_warm_up_sample(struct upmc_sampler *sampler, uint64_t now_ns)
{
	bool fixed = sampler->job->batch || sampler->job->setup || sampler->batch == MAX_BATCH;

	if (fixed || now_ns - sampler->start_ns >= SAMPLE_NS) {
		sampler->long_in_a_row++;
	} else {
		sampler->long_in_a_row = 0;
		sampler->batch *= 2;
	}
	sampler->finished = sampler->long_in_a_row >= 2 &&
			    now_ns - sampler->phase_start_ns >= sampler->warm_up_ns;
}

static uint64_t without_pauses(const struct upmc_sampler *sampler, size_t quantity)
{
	uint64_t cost = sampler->pauses * sampler->pause_cost[quantity];

	return sampler->sums[quantity] > cost ? sampler->sums[quantity] - cost : 0;
}

static void keep_sample(struct upmc_sampler *sampler)
{
	for (size_t i = 0; i <= sampler->nr_events; i++)
		sampler->counts[i * sampler->wanted + sampler->kept] = without_pauses(sampler, i);
	sampler->switched[sampler->kept] = upmc_switches(sampler->set) != sampler->switches;
	sampler->kept++;
}

static bool has_enough(const struct upmc_sampler *sampler, uint64_t now_ns)
{
	size_t nr = sampler->kept + sampler->lost;

	if (nr == sampler->wanted)
		return true;
	return sampler->on_budget && nr >= MIN_SAMPLES &&
	       now_ns - sampler->phase_start_ns >= BUDGET_NS;
}

static void end_sample(struct upmc_sampler *sampler, uint64_t now_ns)
{
	/* The loop enters its first batch by another path than the rest, and with colder caches. */
	sampler->taken++;
	if (sampler->taken == 1)
		return;
	if (sampler->sample_is_lost)
		sampler->lost++;
	else
		keep_sample(sampler);
	sampler->finished = has_enough(sampler, now_ns);
}

/*
 * From the last read here to the first in the next call, every phase runs the same instructions.
 * That is what lets the empty loop's counts be subtracted from the job's.
 */
const size_t *upmc_sampler_next(struct upmc_sampler *sampler)
{
	if (sampler->calls) {
		uint64_t now_ns = upmc_sampler_stop(sampler);

		if (sampler->wanted)
			end_sample(sampler, now_ns);
		else
			end_warm_up_sample(sampler, now_ns);
		if (sampler->sample_is_lost)
			upmc_reset(sampler->set);
	}

	sampler->calls = 0;
	if (sampler->finished)
		return &sampler->calls;
	if (sampler->with_setup)
		sampler->job->setup(sampler->job->arg, sampler->job->n);
	sampler->calls = sampler->batch;
	sampler->sample_is_lost = false;
	sampler->pauses = 0;
	memset(sampler->sums, 0, sizeof(sampler->sums));
	sampler->switches = upmc_switches(sampler->set);
	sampler->start_ns = upmc_clock_ns(CLOCK_MONOTONIC);
	upmc_sampler_start(sampler);
	return &sampler->calls;
}
