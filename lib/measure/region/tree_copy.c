// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include <upmc/ticks.h>

#include "base/clock.h"
#include "region/tree_copy.h"
#include "result/result.h"

/* A copy of a region has these columns, one after the other, each of @n quantities. */
enum column {
	TOTAL,
	SELF,
	LEAST,
	MOST,
	LAST_READ,
	NR_COLUMNS
};

/* A thread that takes longer over one change has been stopped in it, as by a signal handler. */
#define PATIENCE_NS 1000000000
/* Only a thread that keeps losing its counters ends more calls than this before it waits. */
#define MAX_ATTEMPTS 4

static uint64_t steps_of(const struct upmc_node *node)
{
	return upmc_peek(node->call_steps) + upmc_peek(node->read_steps);
}

/* If the steps are odd, an end was interrupted. Its call counts, as unfinished. */
static void load_node(struct upmc_region *region, uint64_t *columns, const struct upmc_node *node,
		      size_t n)
{
	const struct upmc_meter *meters = upmc_meters(node, n - 1);
	uint64_t steps = upmc_peek(node->call_steps);

	region->calls = (steps + 1) / 2;
	region->lost = upmc_peek(node->lost);
	region->unfinished = upmc_peek(node->unfinished) + steps % 2;
	region->in_coroutine = MIN(upmc_peek(node->in_coroutine), region->calls);
	region->reads = upmc_peek(node->read_steps) / 2;
	for (size_t i = 0; i < n; i++) {
		columns[TOTAL * n + i] = upmc_peek(meters[i].total);
		columns[SELF * n + i] = columns[TOTAL * n + i] - upmc_peek(meters[i].inner_ended);
		columns[MOST * n + i] = upmc_peek(meters[i].max);
		columns[LEAST * n + i] = MIN(upmc_peek(meters[i].min), columns[MOST * n + i]);
		columns[LAST_READ * n + i] = upmc_peek(meters[i].last_read);
	}
}

/* Loads the node again and again, until its thread has not changed it meanwhile. */
static void load_changing_node(struct upmc_region *region, uint64_t *columns,
			       const struct upmc_node *node, size_t n)
{
	uint64_t deadline = 0;

	for (;;) {
		uint64_t steps = steps_of(node), now;

		load_node(region, columns, node, n);
		if (steps % 2 == 0 && steps_of(node) == steps)
			return;
		now = upmc_clock_ns(CLOCK_MONOTONIC);
		if (!deadline || steps_of(node) != steps)
			deadline = now + PATIENCE_NS;
		if (now > deadline)
			return;
		sched_yield();
	}
}

static void copy_node(struct upmc_result *result, struct upmc_region *region,
		      const struct upmc_node *node, size_t n, bool changing)
{
	uint64_t *columns = upmc_result_alloc(result, NR_COLUMNS * n, sizeof(*columns));

	if (!columns)
		return;
	if (changing)
		load_changing_node(region, columns, node, n);
	else
		load_node(region, columns, node, n);
	region->name = upmc_result_text(result, node->name);
	region->total = &columns[TOTAL * n];
	region->self = &columns[SELF * n];
	region->min = &columns[LEAST * n];
	region->max = &columns[MOST * n];
	region->last_read = region->reads ? &columns[LAST_READ * n] : NULL;
}

static uint64_t *columns_of(const struct upmc_region *region)
{
	return (uint64_t *)region->total;
}

/* What a call that is open on another thread has counted, with and without the regions in it. */
struct open_call {
	uint64_t total[UPMC_MAX_QUANTITIES], self[UPMC_MAX_QUANTITIES];
};

/* Returns false if the counts are lost. */
static bool read_other_thread(uint64_t *now, const struct upmc_live_thread *thread)
{
	if (thread->nr_events) {
		if (!thread->set)
			return false;
		if (upmc_read(thread->set, now + 1, thread->nr_events))
			return false;
	}
	now[0] = upmc_ticks_now();
	if (upmc_peek(thread->paused))
		memcpy(now, thread->paused_at, sizeof(thread->paused_at));
	return true;
}

/*
 * Fills @calls, from the outermost on. Returns false if the counts are lost. The thread writes its
 * open calls without atomics, so this races with it; the caller then sees that and drops them.
 */
static __attribute__((no_sanitize("thread"), noinline)) bool
measure_open_calls(struct open_call *calls, const struct upmc_live_thread *thread,
		   const struct upmc_node *innermost)
{
	size_t n = 1 + thread->nr_events;
	uint64_t now[UPMC_MAX_QUANTITIES];
	const struct upmc_node *node;

	for (node = innermost; node->level; node = node->parent) {
		const struct upmc_meter *meters = upmc_meters(node, n - 1);

		if (node->call_is_lost)
			return false;
		for (size_t i = 0; i < n; i++)
			calls[node->level - 1].self[i] = meters[i].inner_ended - meters[i].inner;
	}
	if (!read_other_thread(now, thread))
		return false;
	for (node = innermost; node->level; node = node->parent) {
		struct open_call *call = &calls[node->level - 1];

		for (size_t i = 0; i < n; i++) {
			call->total[i] = MAX(now[i], node->start[i]) - node->start[i];
			call->self[i] += call->total[i];
			if (node != innermost)
				call->self[i] -= call[1].total[i];
		}
	}
	return true;
}

static void add_open_call(struct upmc_region *region, const struct open_call *call, size_t n)
{
	uint64_t *columns = columns_of(region);

	for (size_t i = 0; i < n; i++) {
		uint64_t count = call->total[i];

		columns[TOTAL * n + i] += count;
		if (call->self[i] <= count)
			columns[SELF * n + i] += call->self[i];
		if (!region->calls || count < columns[LEAST * n + i])
			columns[LEAST * n + i] = count;
		columns[MOST * n + i] = MAX(columns[MOST * n + i], count);
	}
	region->calls++;
	region->unfinished++;
	region->open = 0;
}

/* This changes whenever a call of @node ends, even a lost one. It is odd during an end. */
static uint64_t end_steps_of(const struct upmc_node *node)
{
	return upmc_peek(node->call_steps) + 2 * upmc_peek(node->lost);
}

/* Ends the open calls in the copy, unless the innermost has ended since it had these @steps. */
static void end_open_calls(struct upmc_region *regions, const struct upmc_live_thread *thread,
			   const struct upmc_node *innermost, uint64_t steps)
{
	struct open_call *calls = calloc(innermost->level + 1, sizeof(*calls));

	if (!calls)
		return;
	if (!measure_open_calls(calls, thread, innermost))
		goto out;
	if (steps % 2 || end_steps_of(innermost) != steps)
		goto out;
	for (const struct upmc_node *node = innermost; node->level; node = node->parent)
		add_open_call(&regions[node->index], &calls[node->level - 1],
			      1 + thread->nr_events);
out:
	free(calls);
}

static void convert_ticks(struct upmc_region *region, size_t n)
{
	double ns_per_tick = 1e9 / (double)upmc_ticks_hz();
	uint64_t *columns = columns_of(region);

	for (size_t column = 0; column < NR_COLUMNS; column++)
		columns[column * n] = (uint64_t)((double)columns[column * n] * ns_per_tick);
}

static bool may_change(const struct upmc_snapshot *snapshot, const struct upmc_live_thread *thread)
{
	return snapshot->kind != UPMC_SNAPSHOT_PARENT && thread->running &&
	       thread != upmc_this_thread;
}

static void copy_regions(const struct upmc_snapshot *snapshot, struct upmc_thread *copy,
			 const struct upmc_live_thread *thread)
{
	const struct upmc_region **tail = &copy->regions;
	const struct upmc_node *open, *node = thread->root;
	struct upmc_region *regions;
	bool still_open;
	uint64_t steps;
	size_t nr;

	/* The number of nodes is read last, so that it includes the open ones. */
	open = upmc_peek(thread->current);
	steps = end_steps_of(open);
	still_open = upmc_peek(thread->current) == open;
	nr = upmc_peek(thread->nr_nodes);

	regions = upmc_result_alloc(snapshot->result, nr, sizeof(*regions));
	if (!regions)
		return;
	for (size_t i = 0; i < nr; i++) {
		node = node->next;
		regions[i].index = i;
		regions[i].depth = node->level - 1;
		regions[i].parent = node->parent->level ? &regions[node->parent->index] : NULL;
		copy_node(snapshot->result, &regions[i], node, copy->nr_metrics,
			  may_change(snapshot, thread));
		upmc_append(tail, &regions[i]);
	}
	if (upmc_result_check(snapshot->result))
		return;
	copy->nr_regions = nr;
	for (node = open; node->level; node = node->parent)
		regions[node->index].open = 1;
	if (snapshot->kind == UPMC_SNAPSHOT_FINAL && open->level && still_open)
		end_open_calls(regions, thread, open, steps);
	for (size_t i = 0; i < nr; i++)
		convert_ticks(&regions[i], copy->nr_metrics);
}

/* This changes whenever any call of @thread ends. */
static uint64_t all_end_steps(const struct upmc_live_thread *thread)
{
	const struct upmc_node *node = thread->root;
	uint64_t steps = 0;

	for (size_t left = upmc_peek(thread->nr_nodes); left; left--) {
		node = node->next;
		steps += end_steps_of(node);
	}
	return steps;
}

/*
 * The copy must be of one moment. So the thread is asked to wait at its next end, and is copied
 * again if an end came before it saw that.
 */
static void copy_running_regions(const struct upmc_snapshot *snapshot, struct upmc_thread *copy,
				 struct upmc_live_thread *thread)
{
	__atomic_store_n(&thread->being_copied, true, __ATOMIC_SEQ_CST);
	for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
		uint64_t steps = all_end_steps(thread);

		copy_regions(snapshot, copy, thread);
		if (all_end_steps(thread) == steps)
			break;
	}
	upmc_publish(thread->being_copied, false);
}

void upmc_tree_copy(const struct upmc_snapshot *snapshot, struct upmc_thread *copy,
		    struct upmc_live_thread *thread)
{
	if (may_change(snapshot, thread))
		copy_running_regions(snapshot, copy, thread);
	else
		copy_regions(snapshot, copy, thread);
}
