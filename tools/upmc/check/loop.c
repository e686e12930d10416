// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Loops of known length, and the time that reads take. */
#include <stdlib.h>
#include <string.h>

#include <upmc/events.h>
#include <upmc/ticks.h>

#include "check/check.h"
#include "machine/facts.h"

#define CALIBRATIONS 5
#define BATCHES 7
#define BATCH_SIZE 200

uint64_t loop_instructions(const struct loop *loop)
{
	return (uint64_t)loop->rounds * UPMC_LOOP_LENGTH;
}

/*
 * At each interrupt silicon may count a few instructions too many, or on Arm too few, and a read
 * that is interrupted runs again. A PMU without a mode filter counts the interrupts themselves.
 */
struct bounds loop_bounds(const struct loop *loop)
{
	int64_t length = (int64_t)loop_instructions(loop);

	if (lacks_mode_filter())
		return (struct bounds){ 100000 + length / 100, 200000 + length / 20 };
	return (struct bounds){ 16 + length / 100000, 500 + length / 10000 };
}

bool is_within_bounds(const struct loop *loop, int64_t error)
{
	return error >= -loop_bounds(loop).under && error <= loop_bounds(loop).over;
}

struct sample {
	uint64_t counts[MAX_COUNTERS];
	uint64_t ticks;
};

/* One copy of this serves every length, so that its constant part is the same for all. */
static __attribute__((noinline)) int take_sample(struct reader *reader, unsigned long rounds,
						 void (*disturb)(void), struct sample *sample)
{
	uint64_t before[MAX_COUNTERS], start;
	int err = reader->read(reader, before);

	if (err)
		return err;
	start = upmc_ticks_now();
	upmc_run_loop(rounds);
	sample->ticks = upmc_ticks_now() - start;
	if (disturb)
		disturb();
	err = reader->read(reader, sample->counts);
	for (unsigned int i = 0; i < reader->nr; i++)
		sample->counts[i] -= before[i];
	return err;
}

static void keep_least(uint64_t *least, uint64_t value)
{
	if (value < *least)
		*least = value;
}

/* An error outside the bounds is worse than any within them, which are not the same on both sides. */
static bool is_worse(const struct loop *loop, int64_t error, int64_t other)
{
	bool good = is_within_bounds(loop, error);

	if (good != is_within_bounds(loop, other))
		return !good;
	return llabs(error) > llabs(other);
}

/* Finds what each count is for a loop of no rounds. */
static int calibrate(struct reader *reader, const struct loop *loop, uint64_t *constants)
{
	struct sample sample = { 0 };

	for (unsigned int i = 0; i < MAX_COUNTERS; i++)
		constants[i] = UINT64_MAX;
	for (int repeat = 0; repeat < CALIBRATIONS; repeat++) {
		int err = take_sample(reader, 0, loop->disturb, &sample);

		if (err)
			return err;
		for (unsigned int i = 0; i < reader->nr; i++)
			keep_least(&constants[i], sample.counts[i]);
	}
	return 0;
}

int run_loop(struct reader *reader, const struct loop *loop, struct loop_result *results)
{
	uint64_t constants[MAX_COUNTERS];
	struct sample sample = { 0 };
	int err;

	for (unsigned int i = 0; i < reader->nr; i++)
		results[i] = (struct loop_result){ .least = UINT64_MAX, .ticks = UINT64_MAX };
	err = calibrate(reader, loop, constants);
	if (err)
		return err;
	for (unsigned int repeat = 0; repeat < loop->repeats; repeat++) {
		err = take_sample(reader, loop->rounds, loop->disturb, &sample);
		if (err)
			return err;
		for (unsigned int i = 0; i < reader->nr; i++) {
			int64_t error = (int64_t)(sample.counts[i] - constants[i] -
						  loop_instructions(loop));

			if (is_worse(loop, error, results[i].worst_error))
				results[i].worst_error = error;
			keep_least(&results[i].least, sample.counts[i]);
			keep_least(&results[i].ticks, sample.ticks);
		}
	}
	return 0;
}

static int read_set(struct reader *reader, uint64_t *counts)
{
	return upmc_read(reader->set, counts, reader->nr);
}

int open_upmc_reader(struct reader *reader, unsigned int nr, uint32_t backend)
{
	const struct upmc_opts opts = { .size = sizeof(opts), .backend = backend };
	const char *pair = upmc_default_events(PAIR);
	char events[MAX_COUNTERS * sizeof(",instructions:uk")], *end = events;

	*reader = (struct reader){ .read = read_set, .nr = nr ?: PAIR };
	/* The second name of the pair has the modifiers that this PMU needs. */
	for (unsigned int i = 0; i < nr; i++)
		end = stpcpy(end, strchr(pair, ','));
	return upmc_open(&reader->set, nr ? events : pair, &opts);
}

/* Ticks are the ruler because a count of user-mode cycles would miss a system call's share. */
double time_reads(struct reader *reader, void (*read_many)(struct reader *reader, unsigned int n))
{
	uint64_t least = UINT64_MAX;

	for (int i = 0; i < BATCHES; i++) {
		uint64_t start = upmc_ticks_now();

		read_many(reader, BATCH_SIZE);
		keep_least(&least, upmc_ticks_now() - start);
	}
	return (double)least / BATCH_SIZE;
}

void read_upmc(struct reader *reader, unsigned int n)
{
	struct upmc_set *set = reader->set;

	while (n--)
		upmc_read(set, &reader->value, 1);
}

void read_upmc_relaxed(struct reader *reader, unsigned int n)
{
	struct upmc_set *set = reader->set;

	while (n--)
		upmc_read_relaxed(set, &reader->value, 1);
}
