// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Entering a region. */
#include "base/error.h"
#include "base/shield.h"
#include "region/call.h"
#include "region/lifetime.h"
#include "region/options.h"

/* What look_up() gives in place of 0 or an error, if regions are switched off. */
#define OFF 1

/* The loss came before this call began, so only the calls around it need suffer. */
static RARE int begin_after_loss(struct upmc_live_thread *thread, struct upmc_node *node)
{
	upmc_invalidate(thread, node->parent);
	node->start[0] = read_ticks(thread);
	node->invalid = upmc_read(thread->set, node->start + 1, thread->nr_events) != 0;
	upmc_publish(thread->current, node);
	return 0;
}

/* The region opens only once it has its start, since the process may end at any moment. */
UPMC_ALWAYS_INLINE int read_start(struct upmc_live_thread *thread, struct upmc_node *node,
				  unsigned int nr)
{
	if (likely(nr) && unlikely(upmc_read(thread->set, node->start + 1, nr)))
		return begin_after_loss(thread, node);
	upmc_publish(thread->current, node);
	return 0;
}

/* A program that ends every region that it begins must not end the one around this instead. */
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

	if (upmc_options_off())
		return OFF;
	upmc_shield();
	thread = upmc_enrol();
	err = thread ? upmc_thread_start(thread) : upmc_no_memory();
	if (thread && err)
		refuse_begin(thread, name, err);
	upmc_unshield();
	return err;
}

/*
 * An exception or a longjmp() skips the ends of inner regions, so the outer one's end is refused.
 * If the program then begins that region again, it has left them all.
 */
static void unwind_abandoned(struct upmc_live_thread *thread, const char *name)
{
	const struct upmc_node *node = thread->errors ? upmc_find_open(thread, name) : NULL;

	/* If the region has been within itself at this place before, it is recursion again. */
	if (node && node != thread->current && node->abandoned == open_call(node) &&
	    !upmc_node_child(thread->current, name))
		upmc_unwind_to(thread, node->parent);
}

/* Finds the region that was not predicted, and makes it the prediction. */
static __attribute__((noinline)) int look_up(const char *name)
{
	struct upmc_live_thread *thread = upmc_this_thread;
	int err = thread && thread->running ? 0 : start_thread(name);

	if (err)
		return err;
	thread = upmc_this_thread;
	unwind_abandoned(thread, name);
	err = upmc_thread_find(thread, name, thread->prediction);
	return err ? refuse_begin(thread, name, err) : 0;
}

int upmc_region_begin(const char *name)
{
	struct upmc_live_thread *thread = upmc_this_thread;
	struct upmc_node *node = thread ? *thread->prediction : NULL;

	if (unlikely(!node || !is_named(node, name))) {
		int err = look_up(name);

		if (err)
			return err == OFF ? 0 : err;
		thread = upmc_this_thread;
		node = *thread->prediction;
	}
	thread->prediction = &node->after_begin;
	node->start[0] = read_ticks(thread);
	return WITH_NR_EVENTS(thread, read_start, thread, node);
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
