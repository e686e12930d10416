/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Makes context switches to measure. */
#ifndef UPMC_BENCH_SWITCH_H
#define UPMC_BENCH_SWITCH_H

#include <err.h>
#include <pthread.h>
#include <sched.h>

#include "ruler.h"

#define SWITCH_BATCHES 25
#define SWITCHES 50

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
	uint64_t least = UINT64_MAX;

	yielding = true;
	if (sched_setscheduler(0, SCHED_FIFO, &param) ||
	    pthread_create(&partner, NULL, keep_yielding, NULL))
		errx(1, "cannot start a real-time thread");
	/* Interrupts and deferred work only add to a batch, so the least is the steady figure. */
	for (int batch = 0; batch < SWITCH_BATCHES; batch++) {
		uint64_t begin = meter(), taken;

		for (int i = 0; i < SWITCHES; i++)
			sched_yield();
		taken = meter() - begin;
		least = taken < least ? taken : least;
	}
	yielding = false;
	pthread_join(partner, NULL);
	return (double)least / SWITCHES;
}

#endif /* UPMC_BENCH_SWITCH_H */
