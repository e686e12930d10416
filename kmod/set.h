/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* A set, and what can be done with one. */
#ifndef UPMC_SET_H
#define UPMC_SET_H

#include "context.h"

#include <linux/mutex.h>
#include <linux/wait.h>

#include "collect.h"
#include "notify.h"

struct upmc_set {
	struct upmc_context *ctx;
	struct upmc_abi_page *page;
	enum upmc_state state;
	u32 core_types; /* where its events mean what was asked for */
	bool hidden; /* as upmc_set_hide() says */
	u32 may_wrap; /* those of its counters that have less than 64 bits */

	struct mutex mutex; /* serialises its ioctls, and guards @released */
	bool released;
	struct upmc_collection collection;

	struct upmc_notify notify;
	wait_queue_head_t waiters;

	u32 id;
	u32 cookie; /* lets a caller make sure that its descriptor is still this set's */
	pid_t pid, tid;
	int cpu; /* -1 for a thread */
	kuid_t uid;
	char comm[TASK_COMM_LEN];

	struct upmc_hw_set hw; /* must be last */
};

static inline bool upmc_set_loaded(const struct upmc_set *set)
{
	return set->ctx->on_cpu >= 0 && !set->page->loss;
}

/* Starts or stops the counters. The caller holds the context's lock, on its CPU if it has one. */
static inline void upmc_set_state(struct upmc_set *set, enum upmc_state state)
{
	enum upmc_loss loss;

	WRITE_ONCE(set->state, state);
	set->hw.counting = state == UPMC_STATE_RUNNING || state == UPMC_STATE_COLLECTING;
	if (!upmc_set_loaded(set))
		return;
	loss = upmc_pmu.run(&set->hw);
	if (unlikely(loss))
		upmc_context_lose_loaded(set, loss);
}

/* The callers of these hold the set's mutex. */
int upmc_set_start(struct upmc_set *set);
void upmc_set_stop(struct upmc_set *set);
int upmc_set_prepare_zeroing(struct upmc_set *set);
int upmc_set_reset(struct upmc_set *set);
void upmc_set_read(struct upmc_set *set, struct upmc_abi_read *result);

#endif /* UPMC_SET_H */
