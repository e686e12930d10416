// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Copies the threads into a result: their regions, where they ran, and their CPU times. */
#include "base/clock.h"
#include "region/options.h"
#include "region/tree_copy.h"
#include "result/result.h"

static struct upmc_thread *copy_thread(const struct upmc_snapshot *snapshot,
				       struct upmc_live_thread *thread)
{
	struct upmc_result *result = snapshot->result;
	struct upmc_thread *copy = upmc_result_alloc(result, 1, sizeof(*copy));
	const char **quantities =
		upmc_result_alloc(result, 1 + thread->nr_events, sizeof(*quantities));

	if (!copy || !quantities)
		return NULL;
	copy->tid = thread->tid;
	copy->name = upmc_result_text(result, thread->name);
	copy->note = upmc_result_text(result, thread->note);
	copy->errors = upmc_peek(thread->errors);
	copy->first_error = upmc_result_text(result, upmc_peek(thread->first_error));
	copy->nr_metrics = 1 + thread->nr_events;
	copy->metrics = quantities;
	quantities[0] = UPMC_TIME;
	for (size_t i = 0; i < thread->nr_events; i++)
		quantities[1 + i] = upmc_result_text(result, thread->events[i]);
	upmc_tree_copy(snapshot, copy, thread);
	return copy;
}

static void add_place(struct upmc_place *place, const struct upmc_live_thread *thread,
		      size_t nr_nodes)
{
	const struct upmc_node *node = thread->root;

	upmc_place_merge(place, &thread->place);
	if (thread->running)
		upmc_whereabouts_since(place, &thread->start, thread->tid);
	for (size_t i = 0; i < nr_nodes; i++) {
		node = node->next;
		upmc_place_add_cpu(place, node->first_cpu);
	}
}

void upmc_threads_copy(struct upmc_snapshot *snapshot)
{
	struct upmc_live_thread *thread =
		snapshot->kind == UPMC_SNAPSHOT_PARENT ? upmc_parent_threads : upmc_threads;
	const struct upmc_thread **tail = &snapshot->result->threads;
	struct upmc_counting *counting = &snapshot->counting;

	snapshot->result->formulas = upmc_result_pairs(snapshot->result, upmc_options_formulas());
	counting->place = &snapshot->place;
	for (; thread; thread = thread->next) {
		struct upmc_thread *copy = copy_thread(snapshot, thread);

		if (!copy)
			return;
		upmc_append(tail, copy);
		add_place(&snapshot->place, thread, copy->nr_regions);
		counting->backends |= thread->backends;
		if (thread->nr_events) {
			counting->nr_events = thread->nr_events;
			counting->events = copy->metrics + 1;
		}
	}
}

static uint64_t cpu_ns_of(const struct upmc_live_thread *thread)
{
	if (thread->final_cpu_ns)
		return thread->final_cpu_ns;
	/* This is 0 if it has ended unseen, while the process was ending too. */
	return upmc_clock_ns(thread->cpu_clock);
}

void upmc_threads_copy_cpu_times(struct upmc_snapshot *snapshot)
{
	const struct upmc_live_thread *thread = upmc_threads;

	for (const struct upmc_thread *copy = snapshot->result->threads; copy; copy = copy->next) {
		((struct upmc_thread *)copy)->cpu_ns = cpu_ns_of(thread);
		thread = thread->next;
	}
}
