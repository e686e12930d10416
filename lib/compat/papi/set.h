/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* One of PAPI's event sets. */
#ifndef UPMC_COMPAT_PAPI_SET_H
#define UPMC_COMPAT_PAPI_SET_H

#include <stddef.h>

#include "papi/group.h"

#define MAX_SETS 65536

/*
 * Starting and stopping only note the totals, so they need no system call. A stopped set keeps its
 * counters until its thread needs them for something else.
 *
 * A set that inherits is different. It is opened as soon as it has events, since the threads that
 * start from then on belong to it, and it stays open. It really stops, and then takes no counters.
 */
struct papi_set {
	bool running;
	struct upmc_set *counters; /* or NULL */
	uint64_t thread; /* whose counts they are: holder.c's number for it, or 0 */
	uint64_t origin[UPMC_MAX_EVENTS]; /* the events' totals at the start or the last reset */
	struct papi_group group;
	int codes[UPMC_MAX_EVENTS];
	long long at_stop[UPMC_MAX_EVENTS];
	bool lost; /* so that @at_stop means nothing */
	bool multiplexed; /* which is only reported */
	const int *maker; /* see implicit.h; NULL for the program's own sets */
	const char *rate_call; /* the call whose rate it measures, or NULL */
	uint64_t real_start, cpu_start; /* the clocks at the beginning of a rate's interval */
};

/*
 * handles.c. The table changes under the lock, and a read looks its set up without it. So an entry
 * is stored with release order, after the set has been zeroed.
 */
extern struct papi_set *upmc_papi_sets[MAX_SETS];
extern int upmc_papi_nr_handles; /* one past the greatest that was ever given */

static inline struct papi_set *papi_set_at(int handle)
{
	if ((unsigned int)handle >= MAX_SETS)
		return NULL;
	return __atomic_load_n(&upmc_papi_sets[handle], __ATOMIC_ACQUIRE);
}

/* Both under the lock. Giving returns false if all handles are in use. */
bool upmc_papi_give_handle(struct papi_set *set, int *handle);
void upmc_papi_free_handle(int handle);

/* A set has PAPI's component, and with that a domain, from its first event until it is cleaned up. */
static inline bool papi_set_is_assigned(const struct papi_set *set)
{
	return set->group.domain;
}

/* holder.c. Whether @set has open counters that count the calling thread. */
bool upmc_papi_holds_counters(const struct papi_set *set);
/* Opens counters for @set, in place of those that this thread had. Returns a status. */
int upmc_papi_take_counters(struct papi_set *set, int handle);
void upmc_papi_close_counters(struct papi_set *set);
/* These two are for a set that inherits. Opening returns the error of upmc_open(). */
int upmc_papi_open_inherited(struct papi_set *set);
void upmc_papi_stop_inherited(struct papi_set *set);
/* In a forked child, no set of the parent's runs on this thread. */
void upmc_papi_disown_counters(void);
/* Frees the counters that a stopped set of this thread still holds. Gives whether a set runs. */
bool upmc_papi_free_counters(void);

/* sets.c */
void upmc_papi_destroy_sets(void);
/* Gives PAPI_OK for a set that is there, assigned and stopped. */
int upmc_papi_check_settable(const struct papi_set *set);
/* Changes what such a set counts. After a failure it is as before, apart from its counts. */
int upmc_papi_retarget(int handle, int domain, bool inherits);

#endif /* UPMC_COMPAT_PAPI_SET_H */
