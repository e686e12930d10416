/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What is known of the CPUs on which some work ran. */
#ifndef UPMC_RESULT_PLACE_H
#define UPMC_RESULT_PLACE_H

#include <sys/types.h>

#include "result/cores.h"

struct upmc_place {
	cpu_set_t seen; /* it did run on each of these */
	cpu_set_t possible; /* it may have run on these, and ran on no other; they include @seen */
};

/* The work ran on @cpu. A negative one, as sched_getcpu() gives on failure, could be any. */
void upmc_place_add_cpu(struct upmc_place *place, int cpu);

/* The work may have run wherever the thread @tid may now. 0 is the calling thread. */
void upmc_place_add_affinity(struct upmc_place *place, pid_t tid);

/* The work may have run on any CPU. */
void upmc_place_add_all(struct upmc_place *place);

void upmc_place_merge(struct upmc_place *place, const struct upmc_place *other);

/*
 * Gives the one name that all the possible CPUs have. If they differ, it lists those of the CPUs
 * that were seen, as in "efficiency + performance", or with fewer than two says "unknown".
 */
void upmc_place_name(char *text, size_t size, const struct upmc_place *place,
		     const struct upmc_cpu_names *names);

#endif /* UPMC_RESULT_PLACE_H */
