/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* How evenly threads and ranks share each row of a tree. */
#ifndef UPMC_TOOL_BALANCE_H
#define UPMC_TOOL_BALANCE_H

#include "results/merge.h"

/* Fills in the balance of each branch, once all threads have been added. */
void find_balance(struct tree *tree);

#endif /* UPMC_TOOL_BALANCE_H */
