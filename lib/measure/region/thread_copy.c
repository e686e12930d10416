// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Copies the threads' regions into a result, while the threads go on. */
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include <upmc/ticks.h>

#include "base/clock.h"
#include "region/options.h"
#include "result/result.h"
#include "region/thread.h"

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

static uint64_t steps_of(const struct upmc_node *node)
{
	return upmc_peek(node->call_steps) + upmc_peek(node->read_steps);
}

/* A call whose end was interrupted is in the figures in part, as if it had been cut short. */
static void load_node(struct upmc_region *region, uint64_t *columns, const struct upmc_node *node,
		      size_t n)
{
	const struct upmc_meter *meters = upmc_meters(node, n - 1);
	uint64_t steps = upmc_peek(node->call_steps);

	region->calls = (steps + 1) / 2;
	region->lost = upmc_peek(node->lost);
	region->unfinished = upmc_peek(node->unfinished) + steps % 2;
	region->reads = upmc_peek(node->read_steps) / 2;
	for (size_t i = 0; i < n; i++) {
		columns[TOTAL * n + i] = upmc_peek(meters[i].total);
		columns[SELF * n + i] = columns[TOTAL * n + i] - upmc_peek(meters[i].settled);
		columns[MOST * n + i] = upmc_peek(meters[i].max);
		columns[LEAST * n + i] = MIN(upmc_peek(meters[i].min), columns[MOST * n + i]);
		columns[LAST_READ * n + i] = upmc_peek(meters[i].last_read);
	}
}

static void copy_node(struct upmc_result *result, struct upmc_region *region,
		      const struct upmc_node *node, size_t n, bool may_change)
{
	uint64_t *columns = upmc_result_alloc(result, NR_COLUMNS * n, sizeof(*columns));
	uint64_t deadline = 0;

	if (!columns)
		return;
	for (;;) {
		uint64_t steps = steps_of(node), now;

		load_node(region, columns, node, n);
		if (!may_change || (!(steps & 1) && steps_of(node) == steps))
			break;
		now = upmc_clock_ns(CLOCK_MONOTONIC);
		deadline = deadline && steps_of(node) == steps ? deadline : now + PATIENCE_NS;
		if (now > deadline)
			break;
		sched_yield();
	}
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

/* What the calls that are open on another thread have counted: all of it, and their own part. */
struct open_call {
	uint64_t total[UPMC_MAX_METRICS], self[UPMC_MAX_METRICS];
};

/* The thread writes these without atomics. If it does so meanwhile, the caller finds out. */
static __attribute__((no_sanitize("thread"), noinline)) bool
measure_open_calls(struct open_call *calls, const struct upmc_live_thread *thread,
		   const struct upmc_node *innermost)
{
	size_t n = 1 + thread->nr_events;
	uint64_t now[UPMC_MAX_METRICS];
	const struct upmc_node *node;

	for (node = innermost; node->level; node = node->parent) {
		const struct upmc_meter *meters = upmc_meters(node, n - 1);

		if (node->invalid)
			return false;
		for (size_t i = 0; i < n; i++)
			calls[node->level - 1].self[i] = meters[i].settled - meters[i].inner;
	}
	if (n > 1 && (!thread->set || upmc_read(thread->set, now + 1, n - 1)))
		return false;
	now[0] = upmc_ticks_now();
	for (node = innermost; node->level; node = node->parent) {
		struct open_call *call = &calls[node->level - 1];

		for (size_t i = 0; i < n; i++) {
			call->total[i] = MAX(now[i], node->start[i]) - node->start[i];
			call->self[i] +=
				call->total[i] - (node == innermost ? 0 : call[1].total[i]);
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
		columns[SELF * n + i] += call->self[i] <= count ? call->self[i] : 0;
		columns[LEAST * n + i] = region->calls ? MIN(columns[LEAST * n + i], count) : count;
		columns[MOST * n + i] = MAX(columns[MOST * n + i], count);
	}
	region->calls++;
	region->unfinished++;
	region->open = 0;
}

/* Ends them in the copy, unless the thread has left the innermost one since that was copied. */
static void end_open_calls(struct upmc_region *regions, const struct upmc_live_thread *thread,
			   const struct upmc_node *innermost, uint64_t steps)
{
	struct open_call *calls = calloc(innermost->level + 1, sizeof(*calls));

	if (calls && measure_open_calls(calls, thread, innermost) && !(steps & 1) &&
	    upmc_peek(innermost->call_steps) + 2 * upmc_peek(innermost->lost) == steps)
		for (const struct upmc_node *node = innermost; node->level; node = node->parent)
			add_open_call(&regions[node->index], &calls[node->level - 1],
				      1 + thread->nr_events);
	free(calls);
}

static void convert_ticks(struct upmc_region *region, size_t n)
{
	double ns_per_tick = 1e9 / (double)upmc_ticks_hz();
	uint64_t *columns = columns_of(region);

	for (size_t column = 0; column < NR_COLUMNS; column++)
		columns[column * n] = (uint64_t)((double)columns[column * n] * ns_per_tick);
}

static void copy_regions(const struct upmc_snapshot *snapshot, struct upmc_thread *copy,
			 const struct upmc_live_thread *thread)
{
	bool runs = snapshot->kind != UPMC_SNAPSHOT_PARENT && thread != upmc_this_thread;
	/* In this order, so that the open regions are among those counted. */
	const struct upmc_node *open = upmc_peek(thread->current), *node = thread->root;
	uint64_t steps = upmc_peek(open->call_steps) + 2 * upmc_peek(open->lost);
	bool still_open = upmc_peek(thread->current) == open;
	size_t nr = upmc_peek(thread->nr_nodes);
	struct upmc_region *regions = upmc_result_alloc(snapshot->result, nr, sizeof(*regions));
	const struct upmc_region **tail = &copy->regions;

	for (size_t i = 0; regions && i < nr; i++) {
		node = node->next;
		regions[i].index = i;
		regions[i].depth = node->level - 1;
		regions[i].parent = node->parent->level ? &regions[node->parent->index] : NULL;
		copy_node(snapshot->result, &regions[i], node, copy->nr_metrics, runs);
		upmc_append(tail, &regions[i]);
	}
	if (!regions || upmc_result_check(snapshot->result))
		return;
	copy->nr_regions = nr;
	for (node = open; node->level; node = node->parent)
		regions[node->index].open = 1;
	if (snapshot->kind == UPMC_SNAPSHOT_FINAL && open->level && still_open)
		end_open_calls(regions, thread, open, steps);
	for (size_t i = 0; i < nr; i++)
		convert_ticks(&regions[i], copy->nr_metrics);
}

static struct upmc_thread *copy_thread(const struct upmc_snapshot *snapshot,
				       const struct upmc_live_thread *thread)
{
	struct upmc_result *result = snapshot->result;
	struct upmc_thread *copy = upmc_result_alloc(result, 1, sizeof(*copy));
	const char **metrics = upmc_result_alloc(result, 1 + thread->nr_events, sizeof(*metrics));

	if (!copy || !metrics)
		return NULL;
	copy->tid = thread->tid;
	copy->name = upmc_result_text(result, thread->name);
	copy->note = upmc_result_text(result, thread->note);
	copy->errors = upmc_peek(thread->errors);
	copy->first_error = upmc_result_text(result, upmc_peek(thread->first_error));
	copy->nr_metrics = 1 + thread->nr_events;
	copy->metrics = metrics;
	metrics[0] = UPMC_TIME;
	for (size_t i = 0; i < thread->nr_events; i++)
		metrics[1 + i] = upmc_result_text(result, thread->events[i]);
	copy_regions(snapshot, copy, thread);
	return copy;
}

void upmc_threads_copy(struct upmc_snapshot *snapshot)
{
	const struct upmc_live_thread *thread =
		snapshot->kind == UPMC_SNAPSHOT_PARENT ? upmc_parent_threads : upmc_threads;
	const struct upmc_thread **tail = &snapshot->result->threads;
	struct upmc_counting *counting = &snapshot->counting;

	snapshot->result->formulas = upmc_result_pairs(snapshot->result, upmc_options_formulas());
	for (; thread; thread = thread->next) {
		struct upmc_thread *copy = copy_thread(snapshot, thread);

		if (!copy)
			return;
		upmc_append(tail, copy);
		counting->backends |= thread->backends;
		if (thread->nr_events) {
			counting->nr_events = thread->nr_events;
			counting->events = copy->metrics + 1;
		}
	}
}
