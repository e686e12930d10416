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

UPMC_ALWAYS_INLINE void read_now(struct upmc_live_thread *thread, uint64_t *now)
{
	if (likely(thread->nr_events) &&
	    unlikely(upmc_read(thread->set, now + 1, thread->nr_events)))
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

UPMC_ALWAYS_INLINE int enter(struct upmc_live_thread *thread, struct upmc_node *node)
{
	upmc_publish(thread->current, node);
	thread->guess = &node->after_begin;
	node->start[0] = read_ticks(thread);
	if (likely(thread->nr_events) &&
	    unlikely(upmc_read(thread->set, node->start + 1, thread->nr_events)))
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

	if (unlikely(!node || !name || strcmp(node->name, name) != 0)) {
		int err = learn(name);

		if (err)
			return err;
		thread = upmc_this_thread;
		node = *thread->guess;
	}
	return enter(thread, node);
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

/* Ends the innermost call, and turns @now into what it took. */
UPMC_ALWAYS_INLINE void leave(struct upmc_live_thread *thread, uint64_t *now)
{
	struct upmc_node *node = thread->current;
	struct upmc_meter *meter = node->meters, *outer = node->parent->meters;
	size_t n = 1 + thread->nr_events, i = 0;

	bump_sequence(node);
	do {
		uint64_t count = now[i] - node->start[i];

		now[i] = count;
		outer->inner += count;
		upmc_publish(meter->total, meter->total + count);
		upmc_publish(meter->self, meter->self + count - meter->inner);
		meter->inner = 0;
		if (unlikely(count < meter->min))
			upmc_publish(meter->min, count);
		if (unlikely(count > meter->max))
			upmc_publish(meter->max, count);
		meter++;
		outer++;
	} while (++i < n);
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

	for (size_t i = 0; i <= thread->nr_events; i++)
		node->meters[i].inner = 0;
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

UPMC_ALWAYS_INLINE int end(const char *name, uint64_t *values, unsigned int n)
{
	struct upmc_live_thread *thread = upmc_this_thread;
	uint64_t now[UPMC_MAX_METRICS];

	if (unlikely(!thread || !thread->current->level))
		return fail_outside(thread, name);
	read_now(thread, now);
	if (unlikely(!name || strcmp(thread->current->name, name) != 0))
		return fail_mismatch(thread, "end", name);
	if (unlikely(n > thread->nr_events))
		return fail_too_many(thread, n);
	if (unlikely(thread->current->spoiled))
		return leave_spoiled(thread);
	leave(thread, now);
	for (unsigned int i = 0; i < n; i++)
		values[i] = now[1 + i];
	return 0;
}

int upmc_region_end(const char *name)
{
	return end(name, NULL, 0);
}

int upmc_region_end_read(const char *name, uint64_t *values, unsigned int n)
{
	return end(name, values, n);
}

int upmc_region_read(const char *name, uint64_t *values, unsigned int n)
{
	struct upmc_live_thread *thread = upmc_this_thread;
	uint64_t now[UPMC_MAX_METRICS];
	struct upmc_node *node;

	if (!thread || !thread->current->level)
		return fail_outside(thread, name);
	read_now(thread, now);
	for (node = thread->current; node->level && (!name || strcmp(node->name, name) != 0);)
		node = node->parent;
	if (!node->level)
		return fail_mismatch(thread, "read", name);
	if (n > thread->nr_events)
		return fail_too_many(thread, n);
	if (node->spoiled)
		return fail_lost(node);

	bump_sequence(node);
	for (size_t i = 0; i <= thread->nr_events; i++)
		upmc_publish(node->meters[i].last_read, now[i] - node->start[i]);
	upmc_publish(node->reads, node->reads + 1);
	bump_sequence(node);
	for (unsigned int i = 0; i < n; i++)
		values[i] = node->meters[1 + i].last_read;
	return 0;
}

struct upmc_set *upmc_region_set(void)
{
	return upmc_this_thread ? upmc_this_thread->set : NULL;
}

int upmc_region_stop(void)
{
	struct upmc_live_thread *thread = upmc_this_thread;

	if (!thread || !thread->running)
		return upmc_fail(-ENOENT, "this thread has no regions to stop");
	while (thread->current->level) {
		struct upmc_node *node = thread->current;

		if (upmc_region_end(node->name) == 0)
			upmc_publish(node->unfinished, node->unfinished + 1);
	}
	upmc_thread_stop(thread);
	return 0;
}
