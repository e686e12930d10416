// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include "region/inherited.h"
#include "region/thread.h"

/* The calling thread's record in the last ancestor where it had one, which links the earlier ones. */
static __thread struct upmc_live_thread *before_fork;

void upmc_inherit_open_regions(void)
{
	struct upmc_live_thread *thread = upmc_this_thread;

	if (!thread)
		return;
	thread->inherited = thread->current;
	thread->before_fork = before_fork;
	before_fork = thread;
}

bool upmc_end_inherited(const char *name)
{
	if (!name)
		return false;
	for (struct upmc_live_thread *thread = before_fork; thread; thread = thread->before_fork) {
		for (const struct upmc_node *node = thread->inherited; node->level;
		     node = node->parent) {
			if (strcmp(node->name, name) != 0)
				continue;
			thread->inherited = node->parent;
			before_fork = thread;
			return true;
		}
	}
	return false;
}
