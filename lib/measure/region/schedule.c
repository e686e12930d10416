// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <sys/param.h>

#include <upmc/ticks.h>

#include "base/clock.h"
#include "region/process.h"
#include "region/schedule.h"

/* The rest of the second is for the write itself. */
#define PERIOD_NS 900000000
/* The run is this many times as long as its writes, which leaves a margin below 1%. */
#define RUN_PER_WRITE 125
/* Up to this many records, a write in each period is made whatever it costs. */
#define SMALL_TREE 1200
/* What a record is taken to cost until it has been written once. */
#define NEW_RECORD_NS 10000

struct upmc_schedule upmc_schedule;

/* The file has had an outermost call, or has been offered one. */
static _Atomic bool has_outermost;

/* Under the lock for checkpoints. */
static struct writes {
	uint64_t paid_until; /* when the run will be long enough for all of them */
	/* The latest: */
	uint64_t began; /* 0 for none */
	uint64_t began_cpu_ns;
	uint64_t ended;
	uint64_t cost;
	size_t nr_records;
} writes;

static uint64_t ticks_of(uint64_t ns)
{
	return (uint64_t)((double)ns * (double)upmc_ticks_hz() / NSEC_PER_SEC);
}

/* Where the CPUs' timestamps disagree, a later reading may be the lower one. */
static uint64_t ticks_between(uint64_t first, uint64_t second)
{
	return MAX(first, second) - first;
}

static bool is_due(uint64_t now)
{
	return ticks_between(upmc_schedule.oldest, now) >= upmc_schedule.interval;
}

/* A worker often has one outermost call, and then ends with _exit(). */
static bool is_first_outermost(const struct upmc_ended_call *call)
{
	return call->is_outermost && !has_outermost;
}

bool upmc_schedule_add(const struct upmc_ended_call *call)
{
	uint64_t oldest = upmc_schedule.oldest;

	while (call->began < oldest) {
		if (atomic_compare_exchange_weak(&upmc_schedule.oldest, &oldest, call->began))
			break;
	}
	return is_due(call->ended) || is_first_outermost(call);
}

void upmc_schedule_cancel(void)
{
	upmc_schedule.oldest = 0;
	upmc_schedule.interval = UINT64_MAX;
	has_outermost = true;
}

static uint64_t earliest_write(void)
{
	size_t nr_records = upmc_nr_records;
	uint64_t cost =
		writes.cost + ticks_of((uint64_t)(nr_records - writes.nr_records) * NEW_RECORD_NS);
	uint64_t affordable = writes.paid_until + RUN_PER_WRITE * cost;

	if (nr_records <= SMALL_TREE)
		return MIN(affordable, writes.ended + ticks_of(PERIOD_NS));
	return affordable;
}

bool upmc_schedule_decide(const struct upmc_ended_call *call)
{
	bool first_outermost = is_first_outermost(call);
	uint64_t earliest;

	if (first_outermost)
		has_outermost = true;
	if (!writes.began) {
		writes.paid_until = call->began;
		return true;
	}
	/* Another thread has written the call, while this one waited for the lock. */
	if (call->ended < writes.began)
		return false;
	if (first_outermost && upmc_nr_records <= SMALL_TREE)
		return true;
	if (!is_due(call->ended))
		return false;

	earliest = earliest_write();
	if (call->ended >= earliest)
		return true;
	upmc_schedule.interval = ticks_between(upmc_schedule.oldest, earliest);
	return false;
}

/* The other threads go on meanwhile, so their calls must not be due. */
void upmc_schedule_begin_write(void)
{
	uint64_t period = ticks_of(PERIOD_NS);

	writes.began = upmc_ticks_now();
	writes.began_cpu_ns = upmc_clock_ns(CLOCK_THREAD_CPUTIME_ID);
	writes.nr_records = upmc_nr_records;
	upmc_schedule.oldest = writes.began;
	upmc_schedule.interval = period;
}

void upmc_schedule_end_write(void)
{
	uint64_t oldest = writes.began;

	writes.ended = upmc_ticks_now();
	/* On a busy machine, the elapsed time of a short write is mostly that of other programs. */
	if (writes.nr_records <= SMALL_TREE)
		writes.cost =
			ticks_of(upmc_clock_ns(CLOCK_THREAD_CPUTIME_ID) - writes.began_cpu_ns);
	else
		writes.cost = ticks_between(writes.began, writes.ended);
	writes.paid_until += RUN_PER_WRITE * writes.cost;
	/* The writer's open calls will seem to have begun later, but must still be the older. */
	atomic_compare_exchange_strong(&upmc_schedule.oldest, &oldest, writes.ended);
}

void upmc_schedule_reset(void)
{
	upmc_schedule.oldest = 0;
	upmc_schedule.interval = 0;
	has_outermost = false;
	writes = (struct writes){ 0 };
}
