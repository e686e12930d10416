/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Where a thread has run. A region's begin and end have no time to ask, so this looks when the
 * thread starts and stops measuring, and concludes what it can about the time between.
 */
#ifndef UPMC_REGION_WHEREABOUTS_H
#define UPMC_REGION_WHEREABOUTS_H

#include "result/place.h"

/* How things stood at the start. */
struct upmc_whereabouts {
	struct upmc_place allowed;
	int cpu;
	int64_t migrations; /* or -1 if the kernel does not tell */
};

/* @tid is the calling thread. */
void upmc_whereabouts_start(struct upmc_whereabouts *start, pid_t tid);

/* Adds to @place where the thread @tid has been since its @start. Any thread may ask. */
void upmc_whereabouts_since(struct upmc_place *place, const struct upmc_whereabouts *start,
			    pid_t tid);

#endif /* UPMC_REGION_WHEREABOUTS_H */
