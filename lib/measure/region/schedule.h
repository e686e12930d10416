/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * When the next checkpoint is due. That is within a second of the begin of the oldest call that the
 * file lacks, unless the tree is so large that writing it so often would slow the program.
 * All moments are in ticks.
 */
#ifndef UPMC_REGION_SCHEDULE_H
#define UPMC_REGION_SCHEDULE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Every end looks at this. Both members are 0 at first, so that the first end is due. */
struct upmc_schedule {
	_Atomic uint64_t oldest; /* no call that the file lacks began before this */
	_Atomic uint64_t interval; /* from @oldest to the checkpoint */
};

extern struct upmc_schedule upmc_schedule __attribute__((visibility("hidden")));

/* Whether a call that has just ended changes the schedule, or is due. Nearly none does either. */
static inline bool upmc_schedule_concerns(uint64_t began, uint64_t ended)
{
	uint64_t oldest = atomic_load_explicit(&upmc_schedule.oldest, memory_order_relaxed);

	if (began < oldest)
		return true;
	return ended - oldest >=
	       atomic_load_explicit(&upmc_schedule.interval, memory_order_relaxed);
}

/* A call that has ended, and that the file may lack. */
struct upmc_ended_call {
	uint64_t began, ended;
	bool is_outermost;
};

/* Takes note of @call without a lock, and returns whether a checkpoint may be due. */
bool upmc_schedule_add(const struct upmc_ended_call *call);

/* No further checkpoint will be due. */
void upmc_schedule_cancel(void);

/* The rest are under the lock for checkpoints. */

/* Returns whether to write now. If one is due but costs too much, this puts it off. */
bool upmc_schedule_decide(const struct upmc_ended_call *call);

/* These go around each write, also one that fails. */
void upmc_schedule_begin_write(void);
void upmc_schedule_end_write(void);

/* In a forked child. */
void upmc_schedule_reset(void);

#endif /* UPMC_REGION_SCHEDULE_H */
