/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What the gate compares, and how far each may change. */
#ifndef UPMC_TOOL_GATE_CRITERIA_H
#define UPMC_TOOL_GATE_CRITERIA_H

#include "results/subjects.h"

enum direction {
	RISE,
	FALL,
	NR_DIRECTIONS
};

struct criterion {
	char *name; /* of time, an event or a metric */
	double thresholds[NR_DIRECTIONS]; /* its own, in percent; INFINITY where it has none */
	bool by_default; /* nobody named it, so it applies only to subjects that have it */
};

/* What the options ask for. */
extern struct gate {
	struct criterion *criteria;
	size_t nr_criteria;
	double threshold; /* for a change for the worse in a criterion that has none of its own */
	bool names_given; /* with --metric */
	bool regions;
} gate;

int parse_names(const char *text);
int parse_fail_above(const char *text);
int parse_fail_below(const char *text);

/* Adds the default criteria, if the options leave room for them. Call it before judging. */
void add_default_criteria(void);
void replace_default_criteria(const char *name);

bool has_any_threshold(void);
bool applies_to(const struct criterion *criterion, const struct subject *subject);

/* Gives its name the letter case that it has in OLD, in place of what the user typed. */
void respell(struct criterion *criterion, const struct subject *subject);

/* A criterion, as it holds for one subject. */
struct limits {
	double thresholds[NR_DIRECTIONS]; /* in percent, or INFINITY */
	enum upmc_better better;
	bool fall_may_be_worse; /* the threshold was for the worse way, and nothing says which that is */
};

struct limits limits_of(const struct criterion *criterion, const struct subject *subject);

#endif /* UPMC_TOOL_GATE_CRITERIA_H */
