/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* One of PAPI's event sets. */
#ifndef UPMC_COMPAT_PAPI_SET_H
#define UPMC_COMPAT_PAPI_SET_H

#include "papi/group.h"

#define MAX_SETS 65536

/*
 * Starting and stopping only note the totals, so they need no system call. A stopped set keeps its
 * counters until its thread needs them for something else.
 */
struct papi_set {
	bool running;
	struct upmc_set *counters; /* or NULL */
	uint64_t
		thread; /* whose counts they are, by the number that counting.c gives a thread */
	uint64_t origin[UPMC_MAX_EVENTS]; /* the events' totals at the start or the last reset */
	struct papi_group group;
	int codes[UPMC_MAX_EVENTS];
	long long at_stop[UPMC_MAX_EVENTS];
	bool lost; /* so that @at_stop means nothing */
};

/* By handle. The entries change under the lock, and a read looks its own up without it. */
extern struct papi_set *upmc_papi_sets[MAX_SETS];

static inline struct papi_set *papi_set_at(int handle)
{
	return (unsigned int)handle < MAX_SETS ?
		       __atomic_load_n(&upmc_papi_sets[handle], __ATOMIC_ACQUIRE) :
		       NULL;
}

void upmc_papi_close_counters(struct papi_set *set);

#endif /* UPMC_COMPAT_PAPI_SET_H */
