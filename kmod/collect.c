// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Timed collection: a timer stops the set, wherever its thread is by then. */
#include "budget.h"
#include "call.h"
#include "collect.h"
#include "cpu.h"

/* Keeps the deadline within a ktime_t. */
#define MAX_COLLECT_US (BIT_ULL(52) - 1)

static enum hrtimer_restart expire(struct hrtimer *timer)
{
	struct upmc_set *set = container_of(timer, struct upmc_set, collection.timer);
	struct upmc_context *ctx = set->ctx;

	raw_spin_lock(&ctx->lock);
	/* The collection may have been cancelled just now. */
	if (set->state != UPMC_STATE_COLLECTING)
		goto unlock;
	if (ctx->on_cpu < 0 || ctx->on_cpu == smp_processor_id()) {
		upmc_context_end_collection(set, UPMC_STATE_COLLECTED);
	} else {
		/* That CPU ends it, at the kick or when it unloads the set, whichever is first. */
		set->collection.overdue = true;
		upmc_cpu_kick(ctx->on_cpu);
	}
unlock:
	raw_spin_unlock(&ctx->lock);
	return HRTIMER_NORESTART;
}

static int begin(struct upmc_set *set, void *arg)
{
	struct upmc_collection *collection = &set->collection;
	const u64 *usec = arg;
	int err;

	err = upmc_context_zero(set);
	if (err)
		return err;
	collection->begin_ticks = upmc_arch_ticks();
	collection->begin_ns = ktime_get_ns();
	upmc_set_state(set, UPMC_STATE_COLLECTING);
	hrtimer_start(&collection->timer, collection->begin_ns + *usec * NSEC_PER_USEC,
		      HRTIMER_MODE_ABS_PINNED_HARD);
	return 0;
}

int upmc_collect_begin(struct upmc_set *set, u64 usec)
{
	int err;

	if (usec < UPMC_MIN_COLLECT_US || usec > MAX_COLLECT_US)
		return -ERANGE;
	err = upmc_set_prepare_zeroing(set);
	if (err)
		return err;
	/* Few sets ever collect, so a set gets its timer with its budget. */
	if (!set->collection.budget)
		hrtimer_setup(&set->collection.timer, expire, CLOCK_MONOTONIC,
			      HRTIMER_MODE_ABS_PINNED_HARD);
	err = upmc_budget_charge(set, usec);
	if (err)
		return err;
	err = upmc_call(set, begin, &usec);
	if (err)
		upmc_budget_uncharge(&set->collection);
	return err;
}

/* Under upmc_lock, with no collection under way. */
void upmc_collect_free(struct upmc_set *set)
{
	struct upmc_budget *budget = set->collection.budget;

	/* A set without a budget has no timer either. */
	if (!budget)
		return;
	/* The callback of the last collection may not have returned yet. */
	hrtimer_cancel(&set->collection.timer);
	upmc_budget_put(budget);
}
