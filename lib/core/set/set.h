/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* A set as the library sees it. */
#ifndef UPMC_SET_SET_H
#define UPMC_SET_SET_H

#include <stddef.h>
#include <sys/types.h>

#include <upmc.h>

#include "set/source.h"

struct upmc_collector;

struct upmc_full_set {
	/* What the inline reads use. They find the routes by counting back from @public. */
	struct upmc_route routes[UPMC_MAX_ROUTED];
	struct upmc_set public;

	uint64_t owner; /* the opening thread's token, or 0 for a CPU set */
	uint64_t route_key; /* that thread's upmc_route_key(0), or 0 if it may have no routes */
	pid_t pid; /* of the process that opened it */
	bool forked; /* this is a forked child's copy, which can only be closed */
	struct upmc_full_set *next, **link; /* in the list of open sets; @link points to this one */

	struct upmc_opts opts;
	struct upmc_event_list *list;
	struct upmc_source *sources[UPMC_NR_CLASSES]; /* NULL for a class with no events */
	struct upmc_source *only_source; /* if the events are all of one class */
	char *fallback; /* why the module does not serve the hardware events; NULL if it does */
	int cycles; /* the position of "cycles", or -1 */
	/* The value that the counter of "cycles" starts from, which an inline raw read includes. */
	uint64_t cycles_origin;

	struct upmc_collector *collector; /* made by the first timed collection */
	bool collecting;
};

static inline struct upmc_full_set *upmc_full(const struct upmc_set *set)
{
	return (struct upmc_full_set *)((char *)set - offsetof(struct upmc_full_set, public));
}

/* backend.c */
int upmc_backend_open(struct upmc_full_set *set, struct upmc_request *request);

/* collect.c: reads a set during a timed collection. */
int upmc_collect_read(const struct upmc_full_set *set, uint64_t *values, unsigned int n);

/*
 * epoch.c: whoever zeroes the totals ends the epoch before, and begins a new one afterwards. A mark
 * from another epoch, or from between two, is refused.
 */
#define UPMC_EPOCH_STEP 256
#define UPMC_NO_EPOCH 0
void upmc_epoch_begin(struct upmc_set *set);
void upmc_epoch_end(struct upmc_set *set);

/* owner.c: an added set belongs to the calling thread, unless it counts a CPU. */
int upmc_owner_add(struct upmc_full_set *set);
void upmc_owner_remove(struct upmc_full_set *set);
bool upmc_thread_has_module_set(void);
int upmc_fail_forked(void);

/* inline.c */
void upmc_disable_inline_cycles(struct upmc_set *set);
void upmc_enable_inline(struct upmc_full_set *set);

/* route.c: for the thread that opened the set, after upmc_enable_inline(). */
void upmc_add_routes(struct upmc_full_set *set);

/* set.c: fails in a forked child, and during a timed collection. */
int upmc_check_idle(const struct upmc_full_set *set);

#endif /* UPMC_SET_SET_H */
