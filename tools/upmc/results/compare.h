/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Whether time, an event or a metric of a subject changed between two sets of runs. */
#ifndef UPMC_TOOL_COMPARE_H
#define UPMC_TOOL_COMPARE_H

#include "results/subjects.h"

enum verdict {
	VERDICT_SAME, /* within the noise */
	VERDICT_BETTER,
	VERDICT_WORSE,
	VERDICT_REGRESSION, /* worse by more than the threshold */
	VERDICT_ADDED,
	VERDICT_INCOMPARABLE,
};

struct criterion {
	char *name; /* of time, an event or a metric */
	double threshold; /* in percent, or INFINITY */
	bool more_is_better;
};

struct comparison {
	enum verdict verdict;
	/* Why it cannot be compared, or what else is wrong with a regression; or "". */
	char reason[96];
	double medians[NR_SIDES]; /* NAN without a valid sample */
	bool of_bounds; /* most runs of a side gave only an upper bound */
	size_t nr_runs[NR_SIDES];
	/* In percent of the old median, or NAN. From an old median of 0 they can be infinite. */
	double change, low, high;
	double noise; /* the distance from @change to the end of its interval that is nearer to 0 */
};

struct comparison compare(const struct subject *subject, const struct criterion *criterion);

#endif /* UPMC_TOOL_COMPARE_H */
