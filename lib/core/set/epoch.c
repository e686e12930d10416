// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A set's epoch, which tells whether its totals were zeroed since a mark was made. */
#include "set/set.h"

/* Both stores are ordered against the zeroing between them, for a thread that is ending a mark. */
void upmc_epoch_end(struct upmc_set *set)
{
	__atomic_store_n(&set->epoch, UPMC_NO_EPOCH, __ATOMIC_SEQ_CST);
}

void upmc_epoch_begin(struct upmc_set *set)
{
	static uintptr_t last;
	uintptr_t epoch;

	do
		epoch = __atomic_add_fetch(&last, UPMC_EPOCH_STEP, __ATOMIC_RELAXED);
	while (epoch == UPMC_NO_EPOCH);
	__atomic_store_n(&set->epoch, epoch, __ATOMIC_SEQ_CST);
}
