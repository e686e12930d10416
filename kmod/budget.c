// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Limits how often the timers of one user's collections may fire. */
#include <linux/slab.h>

#include "budget.h"
#include "registry.h"

/* Shares of a user's timer budget are counted in thousandths of an expiry per second. */
#define BUDGET (UPMC_MAX_EXPIRY_RATE * 1000)

/*
 * A collection of length T holds a share of 1/T while it lasts. So however a user spreads
 * collections over sets, their timers cannot fire faster than the budget allows.
 */
struct upmc_budget {
	struct list_head node;
	kuid_t uid;
	unsigned int users; /* the sets that point here */
	atomic_t charged;
};

/* upmc_lock guards the list, and each budget's number of users. */
static LIST_HEAD(budgets);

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
	if (!budget)
		return NULL;
	budget->uid = uid;
	budget->users = 1;
	list_add(&budget->node, &budgets);
	return budget;
}

int upmc_budget_charge(struct upmc_set *set, u64 usec)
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

void upmc_budget_uncharge(struct upmc_collection *collection)
{
	atomic_sub(collection->cost, &collection->budget->charged);
}

/* The caller holds upmc_lock. */
void upmc_budget_put(struct upmc_budget *budget)
{
	if (--budget->users)
		return;
	list_del(&budget->node);
	kfree(budget);
}
