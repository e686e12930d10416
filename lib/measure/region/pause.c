// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include "base/shield.h"
#include "region/call.h"
#include "region/pause.h"

void upmc_thread_pause(struct upmc_live_thread *thread)
{
	upmc_shield();
	read_now(thread, thread->paused_at, thread->nr_events);
	upmc_publish(thread->paused, true);
}

void upmc_thread_resume(struct upmc_live_thread *thread)
{
	uint64_t now[UPMC_MAX_QUANTITIES] = { 0 };

	upmc_lock();
	read_now(thread, now, thread->nr_events);
	for (struct upmc_node *node = thread->current; node->level; node = node->parent) {
		for (size_t i = 0; i <= thread->nr_events; i++)
			node->start[i] += now[i] - thread->paused_at[i];
	}
	upmc_publish(thread->paused, false);
	upmc_unlock();
	upmc_unshield();
}
