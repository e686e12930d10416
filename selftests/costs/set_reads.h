/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Measures a set's reads and intervals, each in two settings. In the benchmark's loop the compiler
 * keeps the set in a register. In ordinary code each call stands alone, and the set is a variable
 * that upmc_open() has filled in.
 */
#ifndef UPMC_BENCH_SET_READS_H
#define UPMC_BENCH_SET_READS_H

#include <string.h>
#include <sys/param.h>

#include "peer.h"
#include "side.h"

#ifdef __aarch64__
#include "stepper.h"
#endif

/* In instructions, but for the last two. Each is the highest over all trials. */
struct costs {
	double raw, relaxed, ordinary_relaxed, variable, fenced;
	double pair; /* upmc_begin() and upmc_end() */
	double inside, ordinary_inside; /* what they count */
	double branches, calls; /* among those */
};

enum side {
	MODULE,
	SECOND_SET,
	PERF_BACKEND,
	NR_SIDES
};

/* One list of events on one side. */
struct trial {
	unsigned int nr;
	const char *events;
	enum side side;
	struct costs *costs;
};

static void keep_highest(double *highest, double cost)
{
	*highest = MAX(*highest, whole(cost));
}

static double largest(const uint64_t *sums, unsigned int nr)
{
	static const uint64_t zeros[MAX_PEER_EVENTS];

	return largest_rise(zeros, sums, nr);
}

static APART void open_trial(struct upmc_set **set, const struct trial *trial)
{
	if (trial->side == PERF_BACKEND) {
		*set = open_set(trial->events, UPMC_BACKEND_PERF);
		return;
	}
	if (trial->side == SECOND_SET)
		open_set("cycles,instructions", UPMC_BACKEND_MODULE);
	*set = open_set(trial->events, UPMC_BACKEND_MODULE);
}

UPMC_ALWAYS_INLINE void time_in_loop(struct upmc_set *set, uint64_t *values, struct costs *costs,
				     unsigned int nr)
{
	struct upmc_mark mark;

	keep_highest(&costs->pair, COST(READ_REPEATS, must(upmc_begin(set, &mark, nr)),
					must(upmc_end(set, &mark, values, nr))));
	keep_highest(&costs->inside, largest(values, nr) / (RULER_BATCHES * READ_REPEATS));
	keep_highest(&costs->relaxed, COST(READ_REPEATS, must(upmc_read_relaxed(set, values, nr))));
	keep_highest(&costs->fenced, COST(READ_REPEATS, must(upmc_read(set, values, nr))));
}

/* From one read to the next is one read's instructions. */
UPMC_ALWAYS_INLINE void time_ordinary_read(const struct trial *trial, unsigned int nr)
{
	uint64_t before[MAX_PEER_EVENTS], after[MAX_PEER_EVENTS];
	struct upmc_set *set;

	open_trial(&set, trial);
	must(upmc_read_relaxed(set, before, nr));
	must(upmc_read_relaxed(set, after, nr));
	keep_highest(&trial->costs->ordinary_relaxed, largest_rise(before, after, nr));
}

/* Gives the most that an event counted. @ready, unless it is NULL, runs just before. */
UPMC_ALWAYS_INLINE double ordinary_interval(const struct trial *trial, unsigned int nr,
					    void (*ready)(void))
{
	uint64_t sums[MAX_PEER_EVENTS] = { 0 };
	struct upmc_mark mark;
	struct upmc_set *set;

	open_trial(&set, trial);
	if (ready)
		ready();
	must(upmc_begin(set, &mark, nr));
	must(upmc_end(set, &mark, sums, nr));
	return largest(sums, nr);
}

/* Each of these has a function to itself, as it would in a program. */
#define DEFINE_FOR(nr)                                                                    \
	static APART void in_loop_##nr(struct upmc_set *set, uint64_t *values,            \
				       struct costs *costs)                               \
	{                                                                                 \
		time_in_loop(set, values, costs, nr);                                     \
	}                                                                                 \
	static APART int ordinary_read_##nr(void *trial)                                  \
	{                                                                                 \
		time_ordinary_read(trial, nr);                                            \
		return 0;                                                                 \
	}                                                                                 \
	static APART double interval_##nr(const struct trial *trial, void (*ready)(void)) \
	{                                                                                 \
		return ordinary_interval(trial, nr, ready);                               \
	}

DEFINE_FOR(1)
DEFINE_FOR(4)

static APART double time_variable(struct upmc_set *set, uint64_t *values, unsigned int nr)
{
	return COST(READ_REPEATS, must(upmc_read_relaxed(set, values, nr)));
}

static int time_loops(void *arg)
{
	const struct trial *trial = arg;
	struct costs *costs = trial->costs;
	uint64_t values[MAX_PEER_EVENTS] = { 0 };
	struct upmc_set *opened, *set;

	open_trial(&opened, trial);
	set = opened;
	if (trial->nr == 1)
		in_loop_1(set, values, costs);
	else
		in_loop_4(set, values, costs);
	keep_highest(&costs->variable, time_variable(set, values, trial->nr));
	if (!strncmp(trial->events, "cycles", strlen("cycles")))
		keep_highest(&costs->raw, COST(READ_REPEATS, values[0] = upmc_cycles_raw(set)));
	return 0;
}

static int time_ordinary_reads(void *arg)
{
	const struct trial *trial = arg;

	if (trial->nr == 1)
		return ordinary_read_1(arg);
	return ordinary_read_4(arg);
}

static double interval(const struct trial *trial, void (*ready)(void))
{
	if (trial->nr == 1)
		return interval_1(trial, ready);
	return interval_4(trial, ready);
}

static int time_ordinary_interval(void *arg)
{
	const struct trial *trial = arg;

	keep_highest(&trial->costs->ordinary_inside, interval(trial, NULL));
	return 0;
}

#ifdef __aarch64__
static int be_stepped(void *trial)
{
	interval(trial, await_stepper);
	return 1;
}

static int count_branches(void *arg)
{
	struct trial *trial = arg;
	struct steps steps = step_through(spawn(be_stepped, trial), trial->nr);

	keep_highest(&trial->costs->branches, steps.branches);
	keep_highest(&trial->costs->calls, steps.calls);
	return 0;
}
#elif defined(__riscv)
/* The guest has no such event. */
static int count_branches(void *arg)
{
	return 0;
}
#else
static int count_branches(void *arg)
{
	struct trial *trial = arg;

	trial->events = "branches";
	if (trial->nr > 1)
		trial->events = "branches,branches,branches,branches";
	trial->costs->branches = interval(trial, NULL);
	return 0;
}
#endif

/* Each measurement has a process of its own, so that its set is a thread's first or second. */
static int time_trial(struct trial *trial)
{
	return reap(spawn(time_loops, trial)) || reap(spawn(time_ordinary_reads, trial)) ||
	       reap(spawn(time_ordinary_interval, trial)) || reap(spawn(count_branches, trial));
}

#endif /* UPMC_BENCH_SET_READS_H */
