/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Whether benchmarks changed between two sets of runs. */
#ifndef UPMC_TOOL_COMPARE_H
#define UPMC_TOOL_COMPARE_H

#include "results.h"

enum side {
	OLD,
	NEW,
	NR_SIDES
};

enum verdict {
	VERDICT_SAME, /* within the noise */
	VERDICT_BETTER,
	VERDICT_WORSE,
	VERDICT_ADDED,
	VERDICT_INCOMPARABLE,
};

/* One benchmark on one side. The true median probably lies from @low to @high. */
struct estimate {
	const struct upmc_benchmark **runs;
	size_t nr_runs;
	double median, low, high; /* NAN without a valid sample */
};

struct comparison {
	const char *name;
	struct estimate sides[NR_SIDES];
	enum verdict verdict;
	const char *reason; /* for VERDICT_INCOMPARABLE */
	enum side at_fault; /* where the reason lies */
	/* In percent of the old median, or NAN. From an old median of 0 they can be infinite. */
	double change, noise;
};

struct comparisons {
	struct comparison **items;
	size_t nr;
	void *index; /* by name, for tsearch() */
};

struct comparisons compare(const struct results sides[NR_SIDES], const char *metric);
void comparisons_free(struct comparisons *all);

#endif /* UPMC_TOOL_COMPARE_H */
