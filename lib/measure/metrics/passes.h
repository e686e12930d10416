/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Divides a plan's events into passes that fit on the counters, one pass at a time. */
#ifndef UPMC_METRICS_PASSES_H
#define UPMC_METRICS_PASSES_H

#include <stdbool.h>

#include <upmc/events.h>
#include <upmc/metrics.h>

/* Start it zeroed, apart from @left_out. Each bit of a mask stands for an event of the plan. */
struct upmc_divider {
	uint64_t left_out; /* the events that no pass is to have */

	/* The latest pass. */
	char list[2 * UPMC_MAX_LIST_BYTES]; /* for upmc_open() */
	const char *names[UPMC_MAX_EVENTS];
	size_t nr;

	size_t item; /* the first of the plan's items whose events have not all had a pass */
	bool spread; /* that item needs more than one pass */
	uint64_t counted; /* the events of all passes so far */
	size_t nr_counted; /* the sum of those passes' sizes */
};

typedef bool upmc_fits_fn(const char *list, void *arg);

/* Tries to open @list with the struct upmc_opts at @arg, whose back end it may narrow. */
bool upmc_fits_on_counters(const char *list, void *arg);

/*
 * Makes the next pass, of as many events as @fits accepts together, but of at least one. A metric's
 * events stay together if they can, even if one must then be counted again. Returns false at the end.
 */
bool upmc_plan_next_pass(const struct upmc_plan *plan, struct upmc_divider *divider,
			 upmc_fits_fn *fits, void *arg);

#endif /* UPMC_METRICS_PASSES_H */
