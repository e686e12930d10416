// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Entering a region. */
#include "base/error.h"
#include "base/shield.h"
#include "region/begin.h"
#include "region/checkpoint.h"
#include "region/lifetime.h"
#include "region/options.h"
#include "region/unwind.h"

/* The loss came before this call began, so only the calls around it are lost. */
int upmc_begin_after_loss(struct upmc_live_thread *thread, struct upmc_node *node)
{
	upmc_note_loss(thread, node->parent);
	node->start[0] = read_ticks(thread);
	node->call_is_lost = read_events(thread, node->start, thread->nr_events) != 0;
	upmc_publish(thread->current, node);
	return 0;
}

/*
 * The program will probably still end the region that was refused. If the region around it has the
 * same name, that end must not be taken for its own.
 */
static RARE int refuse_begin(struct upmc_live_thread *thread, const char *name, int err)
{
	if (thread->current->level && is_named(thread->current, name))
		thread->current->refused++;
	return upmc_thread_refuse(thread, err);
}

static RARE int start_thread(const char *name)
{
	struct upmc_live_thread *thread;
	int err;

	upmc_shield();
	thread = upmc_enrol();
	if (!thread) {
		err = upmc_no_memory();
		goto out;
	}
	err = upmc_thread_start(thread);
	if (!err)
		upmc_checkpoints_prepare();
	if (err)
		refuse_begin(thread, name, err);
out:
	upmc_unshield();
	return err;
}

int upmc_region_look_up(const char *name)
{
	struct upmc_live_thread *thread = upmc_this_thread;
	int err;

	if (!thread || !thread->running) {
		err = start_thread(name);
		if (err)
			return err;
		thread = upmc_this_thread;
	}
	upmc_unwind_abandoned(thread, name);
	err = upmc_thread_find(thread, name, thread->prediction);
	if (err)
		return refuse_begin(thread, name, err);
	return 0;
}

static __attribute__((noinline)) int look_up_from(uintptr_t stack, const char *name)
{
	if (upmc_this_thread)
		upmc_unwind_left_scopes(upmc_this_thread, stack, NULL);
	return upmc_region_look_up(name);
}

int upmc_region_begin(const char *name)
{
	struct upmc_live_thread *thread = upmc_this_thread;
	struct upmc_node *node = predicted(thread, name);

	if (unlikely(!node)) {
		int err;

		if (upmc_options_off())
			return 0;
		err = look_up_from(upmc_callers_stack(), name);
		if (err)
			return err;
		thread = upmc_this_thread;
		node = *thread->prediction;
	}
	return start_call(thread, node);
}
