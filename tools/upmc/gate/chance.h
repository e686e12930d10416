/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* How likely a difference between two sets of runs is, if nothing changed. All are one-sided. */
#ifndef UPMC_TOOL_GATE_CHANCE_H
#define UPMC_TOOL_GATE_CHANCE_H

#include <stddef.h>

/* Up to this many pairs the exact distribution is quick to work out, and fits a double. */
#define MAX_EXACT_PAIRS 400

/* The distribution of Mann and Whitney's U: the number of pairs of runs in which the new one is less. */
struct ranks {
	size_t m, n;
	double at_most[MAX_EXACT_PAIRS +
		       1]; /* the chance of each U or less, if the pairs are few */
};

void ranks_init(struct ranks *ranks, size_t m, size_t n);
double chance_of_ranks(const struct ranks *ranks, double u);

/* The chance that Student's t is @t or more, which is not negative. */
double chance_of_t(double t, size_t degrees);

#endif /* UPMC_TOOL_GATE_CHANCE_H */
