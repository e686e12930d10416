/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Makes context switches to measure. */
#ifndef UPMC_BENCH_SWITCH_H
#define UPMC_BENCH_SWITCH_H

#include <err.h>
#include <pthread.h>
#include <sched.h>

#include "ruler.h"

static volatile bool yielding;

static inline void *keep_yielding(void *unused)
{
	while (yielding)
		sched_yield();
	return NULL;
}

/*
 * What @meter advances by while this thread is switched out and in again. Under FIFO scheduling,
 * each yield is a switch to the partner and one back.
 */
static inline double per_switch(uint64_t (*meter)(void))
{
	struct sched_param param = { .sched_priority = 1 };
	pthread_t partner;
	double cost;

	yielding = true;
	if (sched_setscheduler(0, SCHED_FIFO, &param) ||
	    pthread_create(&partner, NULL, keep_yielding, NULL))
		errx(1, "cannot start a real-time thread");
	cost = RULER_MEDIAN(meter, 100, sched_yield());
	yielding = false;
	pthread_join(partner, NULL);
	return cost;
}

#endif /* UPMC_BENCH_SWITCH_H */
