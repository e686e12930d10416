// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A result made from the regions, counters and timers of the running process. */
#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include <upmc/ticks.h>

#include "measure/conditions.h"
#include "measure/named.h"
#include "measure/process.h"
#include "measure/result.h"
#include "measure/thread.h"
#include "set/error.h"

enum column {
	TOTAL,
	SELF,
	MIN,
	MAX,
	LAST_READ,
	NR_COLUMNS
};

static void load_node(struct upmc_region *region, uint64_t *columns, const struct upmc_node *node,
		      size_t n)
{
	const struct upmc_meter *meters = upmc_meters(node, n - 1);

	region->calls = upmc_peek(node->calls);
	region->lost = upmc_peek(node->lost);
	region->unfinished = upmc_peek(node->unfinished);
	region->reads = upmc_peek(node->reads);
	for (size_t i = 0; i < n; i++) {
		columns[TOTAL * n + i] = upmc_peek(meters[i].total);
		columns[SELF * n + i] = columns[TOTAL * n + i] - upmc_peek(meters[i].settled);
		columns[MIN * n + i] = region->calls ? upmc_peek(meters[i].min) : 0;
		columns[MAX * n + i] = upmc_peek(meters[i].max);
		columns[LAST_READ * n + i] = upmc_peek(meters[i].last_read);
	}
}

static void copy_node(struct upmc_result *result, struct upmc_region *region,
		      const struct upmc_live_thread *thread, const struct upmc_node *node)
{
	size_t n = 1 + thread->nr_events;
	uint64_t *columns = upmc_result_alloc(result, NR_COLUMNS * n, sizeof(*columns));
	double ns_per_tick = 1e9 / (double)upmc_ticks_hz();

	if (!columns)
		return;
	for (;;) {
		unsigned int sequence = upmc_peek(node->sequence);

		load_node(region, columns, node, n);
		/* A signal handler that calls exit() would wait for its own thread in vain. */
		if ((!(sequence & 1) && upmc_peek(node->sequence) == sequence) ||
		    thread == upmc_this_thread)
			break;
		sched_yield();
	}
	for (size_t column = 0; column < NR_COLUMNS; column++)
		columns[column * n] = (uint64_t)((double)columns[column * n] * ns_per_tick);
	region->name = upmc_result_text(result, node->name);
	region->total = &columns[TOTAL * n];
	region->self = &columns[SELF * n];
	region->min = &columns[MIN * n];
	region->max = &columns[MAX * n];
	region->last_read = region->reads ? &columns[LAST_READ * n] : NULL;
}

static void copy_regions(struct upmc_result *result, struct upmc_thread *copy,
			 const struct upmc_live_thread *thread)
{
	/* In this order, so that the open regions are among those counted. */
	const struct upmc_node *open = upmc_peek(thread->current);
	size_t nr = upmc_peek(thread->nr_nodes);
	struct upmc_region *regions = upmc_result_alloc(result, nr, sizeof(*regions));
	const struct upmc_region **tail = &copy->regions;
	const struct upmc_node *node = thread->root;

	if (!regions)
		return;
	copy->nr_regions = nr;
	for (size_t i = 0; i < nr; i++) {
		node = node->next;
		regions[i].index = i;
		regions[i].depth = node->level - 1;
		regions[i].parent = node->parent->level ? &regions[node->parent->index] : NULL;
		copy_node(result, &regions[i], thread, node);
		upmc_append(tail, &regions[i]);
	}
	for (; open->level; open = open->parent)
		regions[open->index].open = 1;
}

static struct upmc_thread *copy_thread(struct upmc_result *result,
				       const struct upmc_live_thread *thread)
{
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
	copy_regions(result, copy, thread);
	return copy;
}

static void copy_threads(struct upmc_result *result, struct upmc_counting *counting)
{
	const struct upmc_thread **tail = &result->threads;

	for (const struct upmc_live_thread *thread = upmc_threads; thread; thread = thread->next) {
		struct upmc_thread *copy = copy_thread(result, thread);

		if (!copy)
			return;
		upmc_append(tail, copy);
		counting->backends |= upmc_peek(thread->backends);
		if (thread->nr_events) {
			counting->nr_events = thread->nr_events;
			counting->events = copy->metrics + 1;
		}
	}
}

int upmc_result_snapshot(struct upmc_result **result)
{
	struct upmc_counting counting = { 0 };
	int err;

	*result = upmc_result_new();
	if (!*result)
		return upmc_no_memory();
	upmc_process_lock();
	copy_threads(*result, &counting);
	upmc_counters_copy(*result);
	upmc_timers_copy(*result);
	upmc_process_unlock();
	if (!upmc_result_check(*result))
		upmc_result_describe(*result, &counting);
	err = upmc_result_check(*result);
	if (err) {
		upmc_result_free(*result);
		*result = NULL;
	}
	return err;
}
