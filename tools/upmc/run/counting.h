/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Counts a command, run after run, and makes a result of that. */
#ifndef UPMC_TOOL_RUN_COUNTING_H
#define UPMC_TOOL_RUN_COUNTING_H

#include <upmc/events.h>
#include <upmc/metrics.h>

#include "results/files.h"
#include "run/place.h"

#define MAX_RUNS 1000000

/* The counts of time, or of one event, so far. */
struct series {
	const char *name;
	size_t pass, nr, lost;
	uint64_t *counts;
};

struct counting {
	struct upmc_plan *plan; /* or NULL for time alone */
	char *left_out; /* why some events are not counted, or NULL */
	char *lost; /* the cause of the first loss, or NULL */
	char *lists[UPMC_MAX_EVENTS]; /* of each pass; NULL if it has no event */
	size_t nr_passes;
	struct series series[MAX_QUANTITIES];
	size_t nr_series;
	struct place place;
};

/* @events is NULL for the usual ones. Returns 0 or an exit status. Close it in either case. */
int counting_open(struct counting *counting, const char *events);
void counting_close(struct counting *counting);

/* Runs the command once for each pass. Gives the ending of the first that did not succeed. */
struct ending counting_run(struct counting *counting, char *const *argv, bool quiet);

/* Gives one benchmark, whose samples are the runs. It borrows from @counting. */
struct upmc_result *counting_result(const struct counting *counting, const char *name);

#endif /* UPMC_TOOL_RUN_COUNTING_H */
