// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Timed collection: a timer stops the set, wherever its thread is by then. */
#include <linux/slab.h>

#include "call.h"
#include "collect.h"
#include "cpu.h"
#include "create.h"

/* Keeps the deadline within a ktime_t. */
#define MAX_COLLECT_US (BIT_ULL(52) - 1)

/* Shares of a user's timer budget are counted in thousandths of an expiry per second. */
#define BUDGET (UPMC_MAX_EXPIRY_RATE * 1000)

/*
 * A collection of length T holds a share of 1/T while it lasts. So however a user spreads
 * collections over sets, their timers cannot fire faster than the budget allows.
 */
struct upmc_budget {
	struct list_head node;
	kuid_t uid;
	unsigned int users;
	atomic_t charged;
};

static LIST_HEAD(budgets); /* under upmc_lock, as their users are */

static struct upmc_budget *get_budget(kuid_t uid)
{
	struct upmc_budget *budget;

	list_for_each_entry(budget, &budgets, node) {
		if (uid_eq(budget->uid, uid)) {
			budget->users++;
			return budget;
		}
	}
	budget = kzalloc(sizeof(*budget), GFP_KERNEL_ACCOUNT);
	if (budget) {
		budget->uid = uid;
		budget->users = 1;
		list_add(&budget->node, &budgets);
	}
	return budget;
}

static int charge(struct upmc_set *set, u64 usec)
{
	struct upmc_collection *collection = &set->collection;
	unsigned int cost = DIV64_U64_ROUND_UP(1000ULL * USEC_PER_SEC, usec);
	int charged;

	if (!collection->budget) {
		mutex_lock(&upmc_lock);
		collection->budget = get_budget(set->uid);
		mutex_unlock(&upmc_lock);
		if (!collection->budget)
			return -ENOMEM;
	}

	charged = atomic_read(&collection->budget->charged);
	do {
		if (charged + cost > BUDGET)
			return -EAGAIN;
	} while (!atomic_try_cmpxchg(&collection->budget->charged, &charged, charged + cost));
	collection->cost = cost;
	return 0;
}

static void uncharge(struct upmc_collection *collection)
{
	atomic_sub(collection->cost, &collection->budget->charged);
}

/* Sampling and ending a collection need the context's lock, and its CPU if it has one. */
void upmc_collect_sample(struct upmc_set *set)
{
	struct upmc_collection *collection = &set->collection;

	collection->elapsed_ns = ktime_get_ns() - collection->begin_ns;
	collection->elapsed_ticks = upmc_arch_ticks() - collection->begin_ticks;
}

void upmc_collect_end(struct upmc_set *set, enum upmc_state state)
{
	struct upmc_collection *collection = &set->collection;

	/* Before the state changes, which lets the next collection be charged. */
	uncharge(collection);
	upmc_set_state(set, state);
	upmc_collect_sample(set);
	collection->overdue = false;
	if (state == UPMC_STATE_COLLECTED)
		upmc_notify_post(set, UPMC_CMD_COLLECTED);
}

void upmc_collect_overdue(struct upmc_context *ctx)
{
	struct upmc_set *set;

	list_for_each_entry(set, &ctx->hw.sets, hw.node)
		if (set->collection.overdue)
			upmc_collect_end(set, UPMC_STATE_COLLECTED);
}

static enum hrtimer_restart expire(struct hrtimer *timer)
{
	struct upmc_set *set = container_of(timer, struct upmc_set, collection.timer);
	struct upmc_context *ctx = set->ctx;

	raw_spin_lock(&ctx->lock);
	if (set->state != UPMC_STATE_COLLECTING) {
		/* Cancelled just now. */
	} else if (ctx->on_cpu < 0 || ctx->on_cpu == smp_processor_id()) {
		upmc_collect_end(set, UPMC_STATE_COLLECTED);
	} else {
		/* The kick ends it, or the switch-out that gets there first. */
		set->collection.overdue = true;
		upmc_cpu_kick(ctx->on_cpu);
	}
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
	err = upmc_set_recover(set) ?: charge(set, usec);
	if (err)
		return err;
	err = upmc_call(set, begin, &usec);
	if (err)
		uncharge(&set->collection);
	return err;
}

void upmc_collect_init(struct upmc_set *set)
{
	hrtimer_setup(&set->collection.timer, expire, CLOCK_MONOTONIC,
		      HRTIMER_MODE_ABS_PINNED_HARD);
}

/* Under upmc_lock, with no collection under way. */
void upmc_collect_free(struct upmc_set *set)
{
	struct upmc_budget *budget = set->collection.budget;

	if (!budget)
		return;
	/* The last one's callback may not have returned yet. */
	hrtimer_cancel(&set->collection.timer);
	if (!--budget->users) {
		list_del(&budget->node);
		kfree(budget);
	}
}
