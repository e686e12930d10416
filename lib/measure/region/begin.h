/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Finding the region that begins next, and starting its call. */
#ifndef UPMC_REGION_BEGIN_H
#define UPMC_REGION_BEGIN_H

#include "region/call.h"

/* Gives the region @name if the calling thread has predicted it, else NULL. */
UPMC_ALWAYS_INLINE struct upmc_node *predicted(const struct upmc_live_thread *thread,
					       const char *name)
{
	struct upmc_node *node;

	if (unlikely(!thread))
		return NULL;
	node = *thread->prediction;
	if (unlikely(!node || !is_named(node, name)))
		return NULL;
	return node;
}

/* Makes @name the prediction. This starts the thread if need be, and may refuse the begin. */
int upmc_region_look_up(const char *name);

RARE int upmc_begin_after_loss(struct upmc_live_thread *thread, struct upmc_node *node);

/* The region opens only once it has its start, since the process may end at any moment. */
UPMC_ALWAYS_INLINE int read_start(struct upmc_live_thread *thread, struct upmc_node *node,
				  unsigned int nr)
{
	if (unlikely(read_events(thread, node->start, nr)))
		return upmc_begin_after_loss(thread, node);
	upmc_publish(thread->current, node);
	return 0;
}

UPMC_ALWAYS_INLINE int start_call(struct upmc_live_thread *thread, struct upmc_node *node)
{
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

#endif /* UPMC_REGION_BEGIN_H */
