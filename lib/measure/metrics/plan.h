/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* A plan as the library sees it, and its passes, for those who can run a measurement again. */
#ifndef UPMC_METRICS_PLAN_H
#define UPMC_METRICS_PLAN_H

#include <upmc/events.h>
#include <upmc/metrics.h>

struct upmc_full_plan {
	struct upmc_plan public;
	char *names[UPMC_MAX_EVENTS];
	struct upmc_pair formulas[UPMC_MAX_FORMULAS];
	size_t nr_formulas;
	/* For each event and metric of the list, the events that it wants together, as bits. */
	uint64_t units[UPMC_MAX_EVENTS + UPMC_MAX_FORMULAS];
	size_t nr_units;
};

struct upmc_definitions;
struct upmc_definition;

/* Makes the plan of one metric. @levels are UPMC_EVENT_USER and UPMC_EVENT_KERNEL, or 0. */
int upmc_plan_of_definition(struct upmc_plan **plan, struct upmc_definitions *all,
			    const struct upmc_definition *item, uint32_t levels);

/* Start it zeroed. */
struct upmc_divider {
	char list[2 * UPMC_MAX_LIST_BYTES]; /* for upmc_open() */
	const char *names[UPMC_MAX_EVENTS];
	size_t nr;

	uint64_t left_out; /* events that no pass is to have */
	size_t unit; /* the first that no pass has had whole */
	bool spread; /* it needs more than one pass */
	uint64_t counted;
	size_t nr_counted; /* with the events that have been counted twice */
};

typedef bool upmc_fits_fn(const char *list, void *arg);

/* Tries to open @list with the struct upmc_opts at @arg, whose back end it may narrow. */
bool upmc_fits_on_counters(const char *list, void *arg);

/*
 * Makes the next pass, of as many events as @fits accepts together, but of at least one. A metric's
 * events stay together if they can, even if one must then be counted again. Returns false at the end.
 */
bool upmc_plan_next_pass(const struct upmc_plan *plan, struct upmc_divider *pass,
			 upmc_fits_fn *fits, void *arg);

#endif /* UPMC_METRICS_PLAN_H */
