/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What the two halves of "upmc collect" share: one counts, and the other makes rows. */
#ifndef UPMC_TOOL_COLLECT_H
#define UPMC_TOOL_COLLECT_H

#include <upmc/abi.h>
#include <upmc/collect.h>
#include <upmc/metrics.h>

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
	json_t *intervals; /* where the output has a document to list them in */
};

/* The CPU, up to two times, the events, the metrics and the end of the list. */
#define MAX_COLUMNS (3 + UPMC_MAX_EVENTS + UPMC_MAX_FORMULAS + 1)

/* Rows whose columns depend on the events. */
struct listing {
	struct column table[MAX_COLUMNS], csv[MAX_COLUMNS];
	struct layout layout;
	struct rows rows;
};

struct collection {
	uint64_t time_us;
	uint64_t interval_us; /* or 0 */
	struct target *targets;
	size_t nr_targets;
	struct upmc_plan *plan;
	const char *const *events;
	unsigned int nr_events;
	int signal; /* that cut it short, or 0 */
	struct listing intervals; /* begun by the first one */
};

void add_interval(struct target *target, const struct span *span);
void flush_intervals(struct collection *collection);
void output_totals(const struct collection *collection);

#endif /* UPMC_TOOL_COLLECT_H */
