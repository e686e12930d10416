// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Calls whose counts were lost. */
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
