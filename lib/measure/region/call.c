// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Calls that do not end in the usual way: those whose counts were lost, and those cut short. */
#include "base/error.h"
#include "region/call.h"
#include "result/result.h"

void upmc_note_loss(struct upmc_live_thread *thread, struct upmc_node *node)
{
	for (; node->level; node = node->parent)
		node->call_is_lost = true;
	upmc_reset(thread->set);
}

int upmc_fail_lost(const struct upmc_node *node)
{
	return upmc_fail(-ESTALE,
			 "the counters were lost during region \"%s\", so this call is not counted",
			 node->name);
}

int upmc_drop_call(struct upmc_live_thread *thread)
{
	struct upmc_node *node = thread->current;
	struct upmc_meter *meters = upmc_meters(node, thread->nr_events);

	for (size_t i = 0; i <= thread->nr_events; i++)
		meters[i].inner = meters[i].inner_ended;
	node->call_is_lost = false;
	upmc_publish(node->lost, node->lost + 1);
	step_out(thread, node);
	return upmc_fail_lost(node);
}

static void cut_short(struct upmc_live_thread *thread)
{
	struct upmc_node *node = thread->current;
	uint64_t now[UPMC_MAX_QUANTITIES];

	node->refused = 0;
	/* A signal handler has called exit() in the middle of this call's end. */
	if (node->call_steps & 1) {
		step_out(thread, node);
		return;
	}
	read_now(thread, now, thread->nr_events);
	if (node->call_is_lost) {
		upmc_drop_call(thread);
		return;
	}
	record_call(thread, now, thread->nr_events);
	upmc_publish(node->unfinished, node->unfinished + 1);
}

void upmc_unwind_to(struct upmc_live_thread *thread, const struct upmc_node *outer)
{
	while (thread->current != outer)
		cut_short(thread);
}
