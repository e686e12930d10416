/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Each user's budget for the timers of collections. */
#ifndef UPMC_BUDGET_H
#define UPMC_BUDGET_H

#include "set.h"

int upmc_budget_charge(struct upmc_set *set, u64 usec);
void upmc_budget_uncharge(struct upmc_collection *collection);
void upmc_budget_put(struct upmc_budget *budget);

#endif /* UPMC_BUDGET_H */
