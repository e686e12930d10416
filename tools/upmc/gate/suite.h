/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* All the comparisons of a baseline with its contenders, which get one verdict. */
#ifndef UPMC_TOOL_GATE_SUITE_H
#define UPMC_TOOL_GATE_SUITE_H

#include "gate/comparison.h"
#include "gate/sides.h"

/* The exit statuses, beside 0 for a pass. */
#define EXIT_FAILED 1
#define EXIT_UNREADABLE 2
#define EXIT_UNDECIDED 3

struct suite {
	struct input *inputs; /* the baseline, and then the contenders */
	size_t nr_inputs;
	struct matches matches;
	struct comparison *comparisons;
	size_t nr_comparisons;
	struct remarks remarks;
};

/*
 * Reads the paths of @nr @inputs, which it copies, and judges the others against the first.
 * @alpha is the chance that an unchanged suite may have of failing. Returns false if a file cannot
 * be read, after printing why. Free @suite in either case.
 */
bool suite_judge(struct suite *suite, const struct input *inputs, size_t nr, double alpha);
void suite_free(struct suite *suite);

bool has_several_machines(const struct suite *suite);
size_t count_verdicts(const struct suite *suite, enum verdict verdict);
int suite_status(const struct suite *suite);

/* Whether the suite has not failed, and more runs might make it. */
bool suite_is_open(const struct suite *suite);

#endif /* UPMC_TOOL_GATE_SUITE_H */
