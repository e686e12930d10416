// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include "region/checkpoint.h"
#include "region/unwind.h"
#include "result/result.h"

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
	if (node->call_is_lost)
		upmc_drop_call(thread);
	else
		finish_call(thread, now, thread->nr_events, true);
}

void upmc_unwind_to(struct upmc_live_thread *thread, const struct upmc_node *outer)
{
	while (thread->current != outer)
		cut_short(thread);
}

bool upmc_unwind_left_scopes(struct upmc_live_thread *thread, uintptr_t stack,
			     const struct upmc_scope *here)
{
	const struct upmc_node *left = find_left_scope(thread, stack, here);

	if (!left)
		return false;
	upmc_unwind_to(thread, left->parent);
	return true;
}

/*
 * An exception or a longjmp() skips the ends of inner regions, so the outer one's end is refused.
 * If the program then begins that region again, it has left them all.
 */
void upmc_unwind_abandoned(struct upmc_live_thread *thread, const char *name)
{
	const struct upmc_node *node;

	if (!thread->errors)
		return;
	node = upmc_find_open(thread, name);
	if (!node || node == thread->current || node->abandoned != open_call_number(node))
		return;
	/* If the region has been within itself at this place before, it is recursion again. */
	if (upmc_node_child(thread->current, name))
		return;
	upmc_unwind_to(thread, node->parent);
}
