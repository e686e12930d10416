/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * What entering and leaving a region share. The counters are read last on the way in and first on
 * the way out, so that a region counts as little as possible of this code. The usual numbers of
 * events reach the inline functions as a constant @nr, so that the read and the loops unroll.
 */
#ifndef UPMC_REGION_CALL_H
#define UPMC_REGION_CALL_H

#include <string.h>
#include <sys/param.h>

#include <upmc/ticks.h>

#include "base/macros.h"
#include "region/thread.h"

#define RARE __attribute__((cold, noinline))

UPMC_ALWAYS_INLINE bool is_named(const struct upmc_node *node, const char *name)
{
	if (likely(name == node->literal))
		return true;
	return name && strcmp(node->name, name) == 0;
}

/* Where the CPUs' timestamps disagree, a migration must not make time go back. */
UPMC_ALWAYS_INLINE uint64_t read_ticks(struct upmc_live_thread *thread)
{
	uint64_t now = upmc_ticks_now();

	thread->ticks = MAX(now, thread->ticks);
	return thread->ticks;
}

/* @values has a place for each quantity. This fills those of the thread's @nr events. */
UPMC_ALWAYS_INLINE int read_events(struct upmc_live_thread *thread, uint64_t *values,
				   unsigned int nr)
{
	if (unlikely(!nr))
		return 0;
	return upmc_read(thread->set, values + 1, nr);
}

/* Numbers the open call of @node, from 1. */
static inline uint64_t open_call_number(const struct upmc_node *node)
{
	return node->call_steps / 2 + node->lost + 1;
}

/* Marks the open calls from @node outwards as lost, and resets the set for later calls. */
RARE void upmc_note_loss(struct upmc_live_thread *thread, struct upmc_node *node);

UPMC_ALWAYS_INLINE void read_now(struct upmc_live_thread *thread, uint64_t *now, unsigned int nr)
{
	if (unlikely(read_events(thread, now, nr)))
		upmc_note_loss(thread, thread->current);
	now[0] = read_ticks(thread);
}

UPMC_ALWAYS_INLINE void step_out(struct upmc_live_thread *thread, struct upmc_node *node)
{
	node->scope.variable = 0;
	upmc_publish(thread->current, node->parent);
	thread->prediction = &node->after_end;
}

/* Ends the innermost call at @now, and adds it to the figures. */
UPMC_ALWAYS_INLINE void record_call(struct upmc_live_thread *thread, const uint64_t *now,
				    unsigned int nr, bool unfinished)
{
	struct upmc_node *node = thread->current;
	struct upmc_meter *meters = upmc_meters(node, nr), *outer = upmc_meters(node->parent, nr);
	uint64_t steps = node->call_steps;

	upmc_publish(node->call_steps, steps + 1);
#pragma GCC unroll 5
	for (size_t i = 0; i <= nr; i++) {
		struct upmc_meter *meter = &meters[i];
		uint64_t count = now[i] - node->start[i];
		uint64_t total = meter->total + count;

		if (unlikely(count < meter->min))
			upmc_publish(meter->min, count);
		if (unlikely(count > meter->max))
			upmc_publish(meter->max, count);
		upmc_publish(meter->total, total);
		outer[i].inner += count;
	}
	if (node->children) {
#pragma GCC unroll 5
		for (size_t i = 0; i <= nr; i++)
			upmc_publish(meters[i].inner_ended, meters[i].inner);
	}
	if (unfinished)
		upmc_publish(node->unfinished, node->unfinished + 1);
	step_out(thread, node);
	upmc_publish(node->call_steps, steps + 2);
}

RARE int upmc_fail_lost(const struct upmc_node *node);

/* Ends the innermost call, whose counts were lost, without adding it to the figures. Fails. */
RARE int upmc_drop_call(struct upmc_live_thread *thread);

#endif /* UPMC_REGION_CALL_H */
