/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Timed collection. */
#ifndef UPMC_COLLECT_H
#define UPMC_COLLECT_H

#include <linux/hrtimer.h>

#include <upmc/abi.h>

struct upmc_set;

struct upmc_collection {
	struct hrtimer timer;
	struct upmc_budget *budget;
	unsigned int cost; /* what it has charged to the budget */
	bool overdue; /* the timer fired on another CPU than the set's */
	u64 begin_ns, begin_ticks;
	u64 elapsed_ns, elapsed_ticks;
};

void upmc_collect_free(struct upmc_set *set);
int upmc_collect_begin(struct upmc_set *set, u64 usec);

#endif /* UPMC_COLLECT_H */
