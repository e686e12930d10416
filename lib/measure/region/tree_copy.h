/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Copies one thread's regions into a result as they were at one moment, while the thread goes on. */
#ifndef UPMC_REGION_TREE_COPY_H
#define UPMC_REGION_TREE_COPY_H

#include "region/thread.h"

/* Under the library's lock. @copy has its quantities already. */
void upmc_tree_copy(const struct upmc_snapshot *snapshot, struct upmc_thread *copy,
		    struct upmc_live_thread *thread);

#endif /* UPMC_REGION_TREE_COPY_H */
