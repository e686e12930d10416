// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A set's epoch, which tells whether its totals were zeroed since a mark was made. */
#include "set/set.h"

void upmc_epoch_end(struct upmc_set *set)
{
	__atomic_store_n(&set->epoch, NO_EPOCH, __ATOMIC_SEQ_CST);
}

void upmc_epoch_begin(struct upmc_set *set)
{
	static uintptr_t last;
	uintptr_t epoch;

	do
		epoch = __atomic_add_fetch(&last, EPOCH_STEP, __ATOMIC_RELAXED);
	while (epoch == NO_EPOCH);
	__atomic_store_n(&set->epoch, epoch, __ATOMIC_SEQ_CST);
}
