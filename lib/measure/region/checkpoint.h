/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * A checkpoint is a write of the file from a region's end. It lets the calls that have ended
 * outlive a process that never reaches its exit.
 */
#ifndef UPMC_REGION_CHECKPOINT_H
#define UPMC_REGION_CHECKPOINT_H

#include "region/call.h"
#include "region/schedule.h"

/* Before each thread's first region, when the options are fixed. */
void upmc_checkpoints_prepare(void);

/* In a forked child. */
void upmc_checkpoints_forget(void);

/* Keeps errno and upmc_errmsg(). */
RARE void upmc_checkpoint_if_due(struct upmc_live_thread *thread, const struct upmc_node *ended);

/* Ends the innermost call as record_call() does, and then serves the file and any snapshot. */
UPMC_ALWAYS_INLINE void finish_call(struct upmc_live_thread *thread, const uint64_t *now,
				    unsigned int nr, bool unfinished)
{
	const struct upmc_node *node = thread->current;

	record_call(thread, now, nr, unfinished);
	if (unlikely(upmc_schedule_concerns(node->start[0], now[0]) ||
		     __atomic_load_n(&thread->being_copied, __ATOMIC_RELAXED)))
		upmc_checkpoint_if_due(thread, node);
}

#endif /* UPMC_REGION_CHECKPOINT_H */
