// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Entering a region. */
#include "base/error.h"
#include "base/shield.h"
#include "region/call.h"
#include "region/lifetime.h"
#include "region/options.h"

/* The loss came before this call began, so only the calls around it are lost. */
static RARE int begin_after_loss(struct upmc_live_thread *thread, struct upmc_node *node)
{
	upmc_note_loss(thread, node->parent);
	node->start[0] = read_ticks(thread);
	node->call_is_lost = read_events(thread, node->start, thread->nr_events) != 0;
	upmc_publish(thread->current, node);
	return 0;
}

/* The region opens only once it has its start, since the process may end at any moment. */
UPMC_ALWAYS_INLINE int read_start(struct upmc_live_thread *thread, struct upmc_node *node,
				  unsigned int nr)
{
	if (unlikely(read_events(thread, node->start, nr)))
		return begin_after_loss(thread, node);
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
	if (err)
		refuse_begin(thread, name, err);
out:
	upmc_unshield();
	return err;
}

/*
 * An exception or a longjmp() skips the ends of inner regions, so the outer one's end is refused.
 * If the program then begins that region again, it has left them all.
 */
static void unwind_abandoned(struct upmc_live_thread *thread, const char *name)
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

/* Finds the region that was not predicted, and makes it the prediction. */
static __attribute__((noinline)) int look_up(const char *name)
{
	struct upmc_live_thread *thread = upmc_this_thread;
	int err;

	if (!thread || !thread->running) {
		err = start_thread(name);
		if (err)
			return err;
		thread = upmc_this_thread;
	}
	unwind_abandoned(thread, name);
	err = upmc_thread_find(thread, name, thread->prediction);
	if (err)
		return refuse_begin(thread, name, err);
	return 0;
}

int upmc_region_begin(const char *name)
{
	struct upmc_live_thread *thread = upmc_this_thread;
	struct upmc_node *node = thread ? *thread->prediction : NULL;

	if (unlikely(!node || !is_named(node, name))) {
		int err;

		if (upmc_options_off())
			return 0;
		err = look_up(name);
		if (err)
			return err;
		thread = upmc_this_thread;
		node = *thread->prediction;
	}
	thread->prediction = &node->after_begin;
	node->start[0] = read_ticks(thread);
	if (thread->nr_events == 2)
		return read_start(thread, node, 2);
	if (thread->nr_events == 1)
		return read_start(thread, node, 1);
	if (thread->nr_events == 4)
		return read_start(thread, node, 4);
	if (thread->nr_events == 3)
		return read_start(thread, node, 3);
	return read_start(thread, node, thread->nr_events);
}

const char *upmc_region_enter(const char *name)
{
	int err = upmc_region_begin(name);
	struct upmc_live_thread *thread = upmc_this_thread;

	if (unlikely(!thread))
		return NULL;
	if (likely(!err))
		return thread->current->literal;
	/* No end will follow, so the region of this name must not wait for one. */
	if (upmc_find_open(thread, name) == thread->current)
		thread->current->refused--;
	return NULL;
}
