/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * What entering and leaving a region share. The counters are read last on the way in and first on
 * the way out, so that a region counts as little as possible of this code.
 */
#ifndef UPMC_REGION_CALL_H
#define UPMC_REGION_CALL_H

#include <string.h>

#include <upmc/ticks.h>

#include "base/macros.h"
#include "region/thread.h"

#define RARE __attribute__((cold, noinline))

/* Adds the number of events to a call: as a constant if it is small, so that loops unroll. */
#define WITH_NR_EVENTS(thread, call, ...)                  \
	((thread)->nr_events == 2 ? call(__VA_ARGS__, 2) : \
	 (thread)->nr_events == 1 ? call(__VA_ARGS__, 1) : \
	 (thread)->nr_events == 4 ? call(__VA_ARGS__, 4) : \
	 (thread)->nr_events == 3 ? call(__VA_ARGS__, 3) : \
				    call(__VA_ARGS__, (thread)->nr_events))

UPMC_ALWAYS_INLINE bool is_named(const struct upmc_node *node, const char *name)
{
	return likely(name == node->literal) ||
	       likely(upmc_short_name_matches(&node->short_name, name)) ||
	       (name && strcmp(node->name, name) == 0);
}

/* Where the CPUs' timestamps disagree, a migration must not make time go back. */
UPMC_ALWAYS_INLINE uint64_t read_ticks(struct upmc_live_thread *thread)
{
	uint64_t now = upmc_ticks_now();

	thread->ticks = now > thread->ticks ? now : thread->ticks;
	return thread->ticks;
}

/* Numbers the open call of @node, from 1. */
static inline uint64_t open_call(const struct upmc_node *node)
{
	return node->call_steps / 2 + node->lost + 1;
}

/* A loss invalidates the open calls from @node outwards. The set recovers, if it can, for later ones. */
RARE void upmc_invalidate(struct upmc_live_thread *thread, struct upmc_node *node);

/* Gives the calling thread's record, and arranges for its end. Returns NULL without memory. */
RARE struct upmc_live_thread *upmc_enrol(void);

/* Ends the regions within @outer, and marks them as unfinished. */
void upmc_unwind_to(struct upmc_live_thread *thread, const struct upmc_node *outer);

#endif /* UPMC_REGION_CALL_H */
