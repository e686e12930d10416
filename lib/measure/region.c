// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Entering, reading and leaving regions. The counters are read last on the way in and first on
 * the way out, so that a region counts as little as possible of this code.
 */
#include <errno.h>
#include <string.h>

#include <upmc/ticks.h>

#include "measure/result.h"
#include "measure/thread.h"
#include "set/error.h"

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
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
	return likely(name == node->literal) || (name && strcmp(node->name, name) == 0);
}

/* Where the CPUs' timestamps disagree, a migration must not make time go back. */
UPMC_ALWAYS_INLINE uint64_t read_ticks(struct upmc_live_thread *thread)
{
	uint64_t now = upmc_ticks_now();

	thread->ticks = now > thread->ticks ? now : thread->ticks;
	return thread->ticks;
}

/* A loss spoils every open call. The set recovers, if it can, for the calls to come. */
static RARE void spoil(struct upmc_live_thread *thread, struct upmc_node *node)
{
	for (; node->level; node = node->parent)
		node->spoiled = true;
	upmc_reset(thread->set);
}

UPMC_ALWAYS_INLINE void read_now(struct upmc_live_thread *thread, uint64_t *now, unsigned int nr)
{
	if (likely(nr) && unlikely(upmc_read(thread->set, now + 1, nr)))
		spoil(thread, thread->current);
	now[0] = read_ticks(thread);
}

/* The loss came before this call began, so only the calls around it need suffer. */
static RARE int begin_after_loss(struct upmc_live_thread *thread, struct upmc_node *node)
{
	spoil(thread, node->parent);
	node->start[0] = read_ticks(thread);
	node->spoiled = upmc_read(thread->set, node->start + 1, thread->nr_events) != 0;
	return 0;
}

UPMC_ALWAYS_INLINE int read_start(struct upmc_live_thread *thread, struct upmc_node *node,
				  unsigned int nr)
{
	if (likely(nr) && unlikely(upmc_read(thread->set, node->start + 1, nr)))
		return begin_after_loss(thread, node);
	return 0;
}

static __attribute__((noinline)) int learn(const char *name)
{
	struct upmc_live_thread *thread = upmc_this_thread;
	int err = thread && thread->running ? 0 : upmc_thread_start();

	if (err)
		return err;
	thread = upmc_this_thread;
	err = upmc_thread_find(thread, name, thread->guess);
	return err ? upmc_thread_refuse(thread, err) : 0;
}

int upmc_region_begin(const char *name)
{
	struct upmc_live_thread *thread = upmc_this_thread;
	struct upmc_node *node = thread ? *thread->guess : NULL;

	if (unlikely(!node || !is_named(node, name))) {
		int err = learn(name);

		if (err)
			return err;
		thread = upmc_this_thread;
		node = *thread->guess;
	}
	upmc_publish(thread->current, node);
	thread->guess = &node->after_begin;
	node->start[0] = read_ticks(thread);
	return WITH_NR_EVENTS(thread, read_start, thread, node);
}

UPMC_ALWAYS_INLINE void bump_sequence(struct upmc_node *node)
{
	upmc_publish(node->sequence, node->sequence + 1);
}

UPMC_ALWAYS_INLINE void step_out(struct upmc_live_thread *thread, struct upmc_node *node)
{
	upmc_publish(thread->current, node->parent);
	thread->guess = &node->after_end;
}

UPMC_ALWAYS_INLINE void leave(struct upmc_live_thread *thread, const uint64_t *now, unsigned int nr)
{
	struct upmc_node *node = thread->current;
	struct upmc_meter *meters = upmc_meters(node, nr), *outer = upmc_meters(node->parent, nr);

	bump_sequence(node);
#pragma GCC unroll 5
	for (size_t i = 0; i <= nr; i++) {
		struct upmc_meter *meter = &meters[i];
		uint64_t count = now[i] - node->start[i];
		uint64_t total = meter->total + count, inner = meter->inner;

		if (unlikely(count < meter->min))
			upmc_publish(meter->min, count);
		if (unlikely(count > meter->max))
			upmc_publish(meter->max, count);
		upmc_publish(meter->total, total);
		upmc_publish(meter->settled, inner);
		outer[i].inner += count;
	}
	upmc_publish(node->calls, node->calls + 1);
	bump_sequence(node);
	step_out(thread, node);
}

static RARE int fail_lost(const struct upmc_node *node)
{
	return upmc_fail(-ESTALE,
			 "the counters were lost during region \"%s\", so this call is not counted",
			 node->name);
}

static RARE int leave_spoiled(struct upmc_live_thread *thread)
{
	struct upmc_node *node = thread->current;
	struct upmc_meter *meters = upmc_meters(node, thread->nr_events);

	for (size_t i = 0; i <= thread->nr_events; i++)
		meters[i].inner = meters[i].settled;
	node->spoiled = false;
	upmc_publish(node->lost, node->lost + 1);
	step_out(thread, node);
	return fail_lost(node);
}

static RARE int fail_outside(struct upmc_live_thread *thread, const char *name)
{
	int err = upmc_fail(-ENOENT, "region \"%.255s\" is not open: this thread is in no region",
			    name ?: "");

	return thread ? upmc_thread_refuse(thread, err) : err;
}

static RARE int fail_mismatch(struct upmc_live_thread *thread, const char *verb, const char *name)
{
	return upmc_thread_refuse(
		thread,
		upmc_fail(-EINVAL,
			  "cannot %s region \"%.200s\": the innermost open region is \"%.200s\"",
			  verb, name ?: "", thread->current->name));
}

static RARE int fail_too_many(struct upmc_live_thread *thread, unsigned int n)
{
	return upmc_thread_refuse(
		thread,
		upmc_fail(-EINVAL, "%u counts were asked for, but this thread's regions have %u", n,
			  thread->nr_events));
}

UPMC_ALWAYS_INLINE int end(struct upmc_live_thread *thread, const char *name, uint64_t *values,
			   unsigned int n, unsigned int nr)
{
	uint64_t now[UPMC_MAX_METRICS];

	read_now(thread, now, nr);
	if (unlikely(!is_named(thread->current, name)))
		return fail_mismatch(thread, "end", name);
	if (unlikely(n > nr))
		return fail_too_many(thread, n);
	if (unlikely(thread->current->spoiled))
		return leave_spoiled(thread);
	for (unsigned int i = 0; i < n; i++)
		values[i] = now[1 + i] - thread->current->start[1 + i];
	leave(thread, now, nr);
	return 0;
}

int upmc_region_end(const char *name)
{
	struct upmc_live_thread *thread = upmc_this_thread;

	if (unlikely(!thread || !thread->current->level))
		return fail_outside(thread, name);
	return WITH_NR_EVENTS(thread, end, thread, name, NULL, 0);
}

int upmc_region_end_read(const char *name, uint64_t *values, unsigned int n)
{
	struct upmc_live_thread *thread = upmc_this_thread;

	if (unlikely(!thread || !thread->current->level))
		return fail_outside(thread, name);
	return end(thread, name, values, n, thread->nr_events);
}

int upmc_region_read(const char *name, uint64_t *values, unsigned int n)
{
	struct upmc_live_thread *thread = upmc_this_thread;
	uint64_t now[UPMC_MAX_METRICS];
	struct upmc_node *node;

	if (!thread || !thread->current->level)
		return fail_outside(thread, name);
	read_now(thread, now, thread->nr_events);
	for (node = thread->current; node->level && !is_named(node, name);)
		node = node->parent;
	if (!node->level)
		return fail_mismatch(thread, "read", name);
	if (n > thread->nr_events)
		return fail_too_many(thread, n);
	if (node->spoiled)
		return fail_lost(node);

	bump_sequence(node);
	for (size_t i = 0; i <= thread->nr_events; i++)
		upmc_publish(upmc_meters(node, thread->nr_events)[i].last_read,
			     now[i] - node->start[i]);
	upmc_publish(node->reads, node->reads + 1);
	bump_sequence(node);
	for (unsigned int i = 0; i < n; i++)
		values[i] = now[1 + i] - node->start[1 + i];
	return 0;
}
