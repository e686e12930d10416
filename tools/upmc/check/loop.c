// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Loops of known length, and the time that reads take. */
#include <stdlib.h>
#include <string.h>

#include <upmc/events.h>
#include <upmc/ticks.h>

#include "arch/arch.h"
#include "check/check.h"
#include "machine/facts.h"

#define STRING(text) #text
#define NOPS(length) ".rept " STRING(length) " - 2\nnop\n.endr\n"

#define CALIBRATIONS 5
#define BATCHES 7
#define BATCH_SIZE 200

bool has_known_loop(void)
{
#ifdef UPMC_ARCH_COUNT_DOWN
	return true;
#else
	return false;
#endif
}

static void spin(unsigned long rounds)
{
#ifdef UPMC_ARCH_COUNT_DOWN
	__asm__ __volatile__("1:\n" NOPS(LOOP_LENGTH) UPMC_ARCH_COUNT_DOWN : "+r"(rounds) : : "cc");
#endif
}

uint64_t loop_instructions(const struct loop *loop)
{
	return (uint64_t)loop->rounds * LOOP_LENGTH;
}

/*
 * At each interrupt silicon may count a few instructions too many, or on Arm too few, and a read
 * that is interrupted runs again. A PMU without a mode filter counts the interrupts themselves.
 */
struct bounds loop_bounds(const struct loop *loop)
{
	int64_t length = (int64_t)loop_instructions(loop);

	if (modes_are_joined())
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
	spin(rounds + 1);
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

static void keep_worst(const struct loop *loop, int64_t *worst, int64_t error)
{
	bool bad = !is_within_bounds(loop, error), was_bad = !is_within_bounds(loop, *worst);

	if (bad > was_bad || (bad == was_bad && llabs(error) > llabs(*worst)))
		*worst = error;
}

int run_loop(struct reader *reader, const struct loop *loop, struct loop_result *results)
{
	uint64_t constants[MAX_COUNTERS];
	struct sample sample = { 0 };
	int err = 0;

	memset(constants, 0xff, sizeof(constants));
	for (unsigned int i = 0; i < reader->nr; i++)
		results[i] = (struct loop_result){ .least = UINT64_MAX, .ticks = UINT64_MAX };
	for (int round = 0; !err && round < CALIBRATIONS; round++) {
		err = take_sample(reader, 0, loop->disturb, &sample);
		for (unsigned int i = 0; i < reader->nr; i++)
			keep_least(&constants[i], sample.counts[i]);
	}
	for (unsigned int round = 0; !err && round < loop->repeats; round++) {
		err = take_sample(reader, loop->rounds, loop->disturb, &sample);
		for (unsigned int i = 0; i < reader->nr; i++) {
			keep_worst(loop, &results[i].worst_error,
				   (int64_t)(sample.counts[i] - constants[i] -
					     loop_instructions(loop)));
			keep_least(&results[i].least, sample.counts[i]);
			keep_least(&results[i].ticks, sample.ticks);
		}
	}
	return err;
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
