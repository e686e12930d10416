/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What the two halves of "upmc collect" share: one counts, and the other prints. */
#ifndef UPMC_TOOL_COLLECT_H
#define UPMC_TOOL_COLLECT_H

#include <upmc/abi.h>
#include <upmc/collect.h>

#include "output.h"

/* What a CPU counted between two times, which run from the start of its collection. */
struct span {
	uint64_t start_ns;
	uint64_t end_ns;
	uint64_t values[UPMC_MAX_EVENTS];
};

struct target {
	struct collection *collection;
	unsigned int cpu;
	struct upmc_set *set;
	struct span total; /* so far */
	bool done;
	char *error; /* why the counts since the last interval are lost, or NULL */
	json_t *intervals; /* with --json */
};

struct collection {
	uint64_t time_us;
	uint64_t interval_us; /* or 0 */
	struct target *targets;
	size_t nr_targets;
	char **events;
	unsigned int nr_events;
	int signal; /* that cut it short, or 0 */
	struct upmc_table intervals;
};

void add_interval(struct target *target, const struct span *span);
/* Prints the intervals added since the last call, except as JSON, which comes in one piece. */
void print_intervals(struct collection *collection);
void print_totals(const struct collection *collection);

#endif /* UPMC_TOOL_COLLECT_H */
