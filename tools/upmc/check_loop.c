// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Loops of known length, and the time that reads take. */
#include <stdlib.h>
#include <time.h>

#include <upmc.h>
#include <upmc/ticks.h>

#include "check.h"

#if defined(__aarch64__) || defined(__arm__)
#define COUNT_DOWN "subs %0, %0, #1\nbne 1b"
#elif defined(__x86_64__) || defined(__i386__)
#define COUNT_DOWN "sub $1, %0\njnz 1b"
#endif

#define STRING(text) #text
#define NOPS(length) ".rept " STRING(length) " - 2\nnop\n.endr\n"

#define CALIBRATIONS 5
#define BATCHES 7
#define BATCH_SIZE 200

bool has_known_loop(void)
{
#ifdef COUNT_DOWN
	return true;
#else
	return false;
#endif
}

static void spin(unsigned long rounds)
{
#ifdef COUNT_DOWN
	__asm__ __volatile__("1:\n" NOPS(LOOP_LENGTH) COUNT_DOWN : "+r"(rounds) : : "cc");
#endif
}

struct sample {
	uint64_t counts[NR_COUNTS];
	uint64_t ticks;
};

/* One copy of this serves every length, so that its constant part is the same for all. */
static __attribute__((noinline)) int take_sample(struct counter *counter, unsigned long rounds,
						 bool sleeps, struct sample *sample)
{
	uint64_t before[NR_COUNTS], start;
	int err = counter->read(counter, before);

	if (err)
		return err;
	start = upmc_ticks_now();
	spin(rounds + 1);
	sample->ticks = upmc_ticks_now() - start;
	if (sleeps)
		nanosleep(&(struct timespec){ .tv_nsec = 1000000 }, NULL);
	err = counter->read(counter, sample->counts);
	for (int i = 0; i < NR_COUNTS; i++)
		sample->counts[i] -= before[i];
	return err;
}

static void keep_least(uint64_t *least, uint64_t value)
{
	if (value < *least)
		*least = value;
}

int run_loop(struct counter *counter, const struct loop *loop, struct loop_result *result)
{
	uint64_t constant = UINT64_MAX;
	struct sample sample = { 0 };
	int err = 0;

	*result = (struct loop_result){ .cycles = UINT64_MAX, .ticks = UINT64_MAX };
	for (int i = 0; !err && i < CALIBRATIONS; i++) {
		err = take_sample(counter, 0, loop->sleeps, &sample);
		keep_least(&constant, sample.counts[INSTRUCTIONS]);
	}
	for (unsigned int i = 0; !err && i < loop->repeats; i++) {
		int64_t error;

		err = take_sample(counter, loop->rounds, loop->sleeps, &sample);
		error = (int64_t)(sample.counts[INSTRUCTIONS] - constant -
				  (uint64_t)loop->rounds * LOOP_LENGTH);
		/* An undercount is worse than any overcount. */
		if (error < -UNDERCOUNT_ALLOWED || (result->worst_error >= -UNDERCOUNT_ALLOWED &&
						    llabs(error) > llabs(result->worst_error)))
			result->worst_error = error;
		keep_least(&result->cycles, sample.counts[CYCLES]);
		keep_least(&result->ticks, sample.ticks);
	}
	return err;
}

static int read_set(struct counter *counter, uint64_t counts[NR_COUNTS])
{
	return upmc_read(counter->set, counts, NR_COUNTS);
}

int counter_open_upmc(struct counter *counter)
{
	*counter = (struct counter){ .read = read_set };
	return upmc_open(&counter->set, "cycles,instructions", NULL);
}

/* Ticks are the ruler because a count of user-mode cycles would miss a system call's share. */
double time_reads(struct counter *counter,
		  void (*read_many)(struct counter *counter, unsigned int n))
{
	uint64_t least = UINT64_MAX;

	for (int i = 0; i < BATCHES; i++) {
		uint64_t start = upmc_ticks_now();

		read_many(counter, BATCH_SIZE);
		keep_least(&least, upmc_ticks_now() - start);
	}
	return (double)least / BATCH_SIZE;
}

void read_upmc(struct counter *counter, unsigned int n)
{
	struct upmc_set *set = counter->set;

	while (n--)
		upmc_read(set, &counter->value, 1);
}

void read_upmc_relaxed(struct counter *counter, unsigned int n)
{
	struct upmc_set *set = counter->set;

	while (n--)
		upmc_read_relaxed(set, &counter->value, 1);
}
