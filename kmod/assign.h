/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Which counter each event gets. All of this runs under upmc_lock. */
#ifndef UPMC_ASSIGN_H
#define UPMC_ASSIGN_H

#include "set.h"

int upmc_counters_assign(struct upmc_set *set, struct upmc_abi_create *request);
void upmc_counters_return(struct upmc_set *set);
void upmc_counters_info(struct upmc_abi_info *info);

#endif /* UPMC_ASSIGN_H */
