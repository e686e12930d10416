// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/error.h"
#include "bench/sampler.h"

/* Long beside the reads around a sample, and short enough that most samples see no interrupt. */
#define SAMPLE_NS 50000
#define MAX_BATCH (1 << 30)

/* More taken branches than a branch predictor remembers. */
#define FORGETTING_ROUNDS 256

static void begin_phase(struct upmc_sampler *sampler, const struct upmc_recording *recording)
{
	upmc_sampler_release(sampler);
	sampler->recording = *recording;
	sampler->warms_up = false;
	sampler->taken = 0;
	sampler->calls = 0;
	sampler->finished = false;
	sampler->phase_start_ns = upmc_clock_ns(CLOCK_MONOTONIC);
}

void upmc_sampler_warm_up(struct upmc_sampler *sampler)
{
	sampler->batch = sampler->job->batch ?: 1;
	sampler->shortest_ns = UINT64_MAX;
	sampler->long_in_a_row = 0;
	begin_phase(sampler, &(const struct upmc_recording){ .batch = sampler->batch });
	sampler->warms_up = true;
}

int upmc_sampler_record(struct upmc_sampler *sampler, const struct upmc_recording *recording)
{
	const size_t size = (1 + sampler->nr_events) * sizeof(uint64_t);
	struct upmc_samples *samples = &sampler->samples;

	begin_phase(sampler, recording);
	if (!recording->most)
		return 0;
	samples->room = recording->most;
	samples->counts = calloc(samples->room, size);
	samples->reads = calloc(samples->room, size);
	samples->pauses = calloc(samples->room, sizeof(*samples->pauses));
	samples->switched = calloc(samples->room, sizeof(*samples->switched));
	samples->classes = calloc(samples->room, sizeof(*samples->classes));
	if (!samples->counts || !samples->reads || !samples->pauses || !samples->switched ||
	    !samples->classes)
		return upmc_no_memory();
	return 0;
}

void upmc_sampler_release(struct upmc_sampler *sampler)
{
	struct upmc_samples *samples = &sampler->samples;

	free(samples->counts);
	free(samples->reads);
	free(samples->pauses);
	free(samples->switched);
	free(samples->classes);
	*samples = (struct upmc_samples){ 0 };
}

/*
 * The events are read last here and first at the stop, so that an interval holds as little else as
 * it can. The two fences keep the measured code from running in the shadow of the reads, whose cost
 * can therefore be subtracted. Every interval runs the same copy of this code. An error shows at
 * the stop.
 */
__attribute__((noinline)) const size_t *upmc_sampler_start(struct upmc_sampler *sampler)
{
	sampler->resumed_ns = upmc_clock_ns(CLOCK_MONOTONIC);
	if (sampler->nr_events)
		upmc_begin(sampler->set, &sampler->mark, sampler->nr_events);
	upmc_fence(sampler->set);
	return &sampler->calls;
}

__attribute__((noinline)) uint64_t upmc_sampler_stop(struct upmc_sampler *sampler, uint64_t *sums)
{
	uint64_t now_ns;

	upmc_fence(sampler->set);
	if (sampler->nr_events) {
		int err = upmc_end(sampler->set, &sampler->mark, sums + 1, sampler->nr_events);

		if (err)
			sampler->sample_is_lost = true;
	}
	now_ns = upmc_clock_ns(CLOCK_MONOTONIC);
	sums[0] += now_ns - sampler->resumed_ns;
	return now_ns;
}

void upmc_sampler_rehearse(struct upmc_sampler *sampler)
{
	memset(sampler->reads, 0, (1 + sampler->nr_events) * sizeof(*sampler->reads));
	upmc_sampler_start(sampler);
	upmc_sampler_stop(sampler, sampler->reads);
}

/* One long sample proves nothing: a page fault or a preemption may have made it so. */
static void end_warm_up_sample(struct upmc_sampler *sampler, uint64_t now_ns)
{
	bool fixed = sampler->job->batch || sampler->job->setup || sampler->batch == MAX_BATCH;

	if (fixed || now_ns - sampler->start_ns >= SAMPLE_NS) {
		sampler->long_in_a_row++;
		sampler->shortest_ns = MIN(sampler->shortest_ns, sampler->sums[0]);
	} else {
		sampler->long_in_a_row = 0;
		sampler->batch *= 2;
		sampler->recording.batch = sampler->batch;
	}
	sampler->finished = sampler->long_in_a_row >= 2 &&
			    now_ns - sampler->phase_start_ns >= sampler->warm_up_ns;
}

static void keep_sample(struct upmc_sampler *sampler)
{
	struct upmc_samples *samples = &sampler->samples;
	size_t place = samples->kept++;

	for (size_t i = 0; i <= sampler->nr_events; i++) {
		samples->counts[i * samples->room + place] = sampler->sums[i];
		samples->reads[i * samples->room + samples->nr_reads] = sampler->reads[i];
	}
	if (sampler->pauses)
		samples->nr_reads++;
	samples->pauses[place] = sampler->pauses;
	samples->switched[place] = upmc_switches(sampler->set) != sampler->switches;
	if (sampler->nr_classes > 1)
		samples->classes[place] = (uint8_t)sampler->job->n;
}

static bool has_enough(const struct upmc_sampler *sampler, uint64_t now_ns)
{
	size_t nr = sampler->samples.kept + sampler->samples.lost;

	if (nr == sampler->samples.room)
		return true;
	return nr >= sampler->recording.least &&
	       now_ns - sampler->phase_start_ns >= sampler->recording.budget_ns;
}

static void end_sample(struct upmc_sampler *sampler, uint64_t now_ns)
{
	/* The loop enters its first batch by another path than the rest, and with colder caches. */
	sampler->taken++;
	if (sampler->taken > 1) {
		if (sampler->sample_is_lost)
			sampler->samples.lost++;
		else
			keep_sample(sampler);
	}
	sampler->finished = has_enough(sampler, now_ns);
}

static void set_up(const struct upmc_job *job, size_t n)
{
	if (job->setup)
		job->setup(job->arg, n);
}

static size_t random_bits(struct upmc_sampler *sampler, unsigned int nr)
{
	return (size_t)nrand48(sampler->random) >> (31 - nr);
}

/*
 * A set-up runs other code for each class of input, and what that leaves in the caches and the
 * predictors would show as a difference between them. So it runs for both classes, and then its
 * stores are waited for and its branches are pushed out of the predictor's history.
 */
static void set_up_random_class(struct upmc_sampler *sampler)
{
	struct upmc_job *job = sampler->job;

	/* Without an odd call now and then, a set-up that goes through a list would lose every other input. */
	if (random_bits(sampler, 4) == 0)
		set_up(job, random_bits(sampler, 1));
	job->n = random_bits(sampler, 1);
	set_up(job, 1 - job->n);
	set_up(job, job->n);
	__atomic_thread_fence(__ATOMIC_SEQ_CST);

	/* The delay is random to the instruction, so that no class keeps step with a coarse clock. */
	if (random_bits(sampler, 1))
		__asm__ __volatile__("nop");
	for (size_t i = FORGETTING_ROUNDS + random_bits(sampler, 8); i; i--)
		__asm__ __volatile__("");
}

/*
 * From the last read here to the first in the next call, every phase runs the same instructions.
 * That is what lets the empty loop's instructions be subtracted from the job's.
 */
const size_t *upmc_sampler_next(struct upmc_sampler *sampler)
{
	static const size_t one_call = 1;

	if (sampler->calls) {
		uint64_t now_ns = upmc_sampler_stop(sampler, sampler->sums);

		upmc_profile_leave(&sampler->profile);
		if (sampler->warms_up)
			end_warm_up_sample(sampler, now_ns);
		else
			end_sample(sampler, now_ns);
		if (sampler->sample_is_lost)
			upmc_reset(sampler->set);
	}

	sampler->calls = 0;
	if (sampler->finished)
		return &sampler->calls;
	if (sampler->taken >= sampler->recording.without_setup) {
		if (sampler->nr_classes > 1)
			set_up_random_class(sampler);
		else
			set_up(sampler->job, sampler->job->n);
	}
	/* The set-up may have ended the job, by pausing. The loop cannot end before its first call. */
	if (!sampler->set)
		return &one_call;
	sampler->calls = sampler->recording.batch;
	sampler->sample_is_lost = false;
	sampler->pauses = 0;
	memset(sampler->sums, 0, sizeof(sampler->sums));
	sampler->switches = upmc_switches(sampler->set);

	/* This brings the reads back into the caches. */
	if (sampler->job->setup)
		upmc_sampler_rehearse(sampler);
	upmc_profile_enter(&sampler->profile);
	sampler->start_ns = upmc_clock_ns(CLOCK_MONOTONIC);
	/* As a tail call, this returns straight to the loop. */
	return upmc_sampler_start(sampler);
}
