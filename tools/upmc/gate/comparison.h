/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* How time, an event or a metric of one subject changed between two sets of runs. */
#ifndef UPMC_TOOL_GATE_COMPARISON_H
#define UPMC_TOOL_GATE_COMPARISON_H

#include "gate/criteria.h"
#include "gate/matches.h"
#include "gate/shift.h"

enum verdict {
	VERDICT_SAME, /* within the noise */
	VERDICT_SMALL, /* within the threshold, with too few runs to tell the noise */
	VERDICT_BETTER,
	VERDICT_WORSE,
	VERDICT_CHANGED, /* nothing says which way is better */
	VERDICT_ADDED,
	VERDICT_REGRESSION, /* beyond both the noise and the threshold */
	VERDICT_UNDECIDED, /* more runs would tell */
	VERDICT_INCOMPARABLE, /* they would not */
	NR_VERDICTS
};

struct comparison {
	const struct subject *subject;
	const struct criterion *criterion;
	const struct match *match; /* that @subject is of */

	/* compare() finds these. */
	struct limits limits;
	double medians[NR_SIDES]; /* NAN without a valid sample */
	size_t nr_runs[NR_SIDES]; /* those that were used */
	size_t nr_outliers[NR_SIDES]; /* those that were left out */
	bool of_bounds; /* most runs of a side gave only an upper bound */
	bool any_count; /* as in struct values, for NEW */
	enum basis basis;
	/* In percent of the old median, or NAN. From an old median of 0 they can be infinite. */
	double change, low, high;
	double margin; /* the part of the interval, each way, that is due to a change of method */
	double chance; /* as in struct shift */
	char *obstacle; /* why it cannot be compared, or can only be a regression; or NULL */

	/* The suite sets this. */
	bool beyond_noise;

	/* decide() finds these. */
	enum verdict verdict;
	const char *reason; /* for the verdict, or NULL */
};

/* Free the member obstacle afterwards. */
struct comparison compare(const struct subject *subject, const struct criterion *criterion);

enum direction direction_of(const struct comparison *item);
bool is_past_threshold(const struct comparison *item);
bool interval_leaves_out_zero(const struct comparison *item);

/* Whether its verdict gives a reader anything to look at. */
bool is_news(const struct comparison *item);

void decide(struct comparison *item);

#endif /* UPMC_TOOL_GATE_COMPARISON_H */
