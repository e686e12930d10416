/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What is measured of a command, and in which pass. */
#ifndef UPMC_TOOL_RUN_QUANTITIES_H
#define UPMC_TOOL_RUN_QUANTITIES_H

#include <upmc/events.h>
#include <upmc/metrics.h>

#include "results/files.h"
#include "run/usage.h"

struct quantity {
	const char *name;
	size_t pass;
};

struct quantities {
	/* Time, then the events pass by pass, and then the figures of usage. */
	struct quantity list[MAX_QUANTITIES];
	size_t nr, nr_events;
	bool has_usage[NR_USAGES];
	char *passes[UPMC_MAX_EVENTS]; /* the events of each; NULL if the only one has none */
	size_t nr_passes;
	struct upmc_pair *formulas; /* an array that is linked as a list, or NULL */
	char *left_out; /* why some events are not counted, or NULL */
	struct upmc_plan *plan;
};

/* Opens a set that counts the programs which the tool starts from now on. */
int open_for_commands(struct upmc_set **set, const char *events);

/* Without a choice of events, one pass measures time alone. */
void quantities_init(struct quantities *quantities);
/* @events is NULL for the usual ones. Returns 0 or an exit status. */
int quantities_choose(struct quantities *quantities, const char *events);
bool quantities_take_counters(const struct quantities *quantities);
void quantities_free(struct quantities *quantities);

#endif /* UPMC_TOOL_RUN_QUANTITIES_H */
