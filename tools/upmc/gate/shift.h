/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* How far one set of runs lies above another. */
#ifndef UPMC_TOOL_GATE_SHIFT_H
#define UPMC_TOOL_GATE_SHIFT_H

#include "results/values.h"

/* The chance of a false change in one direction: for one interval, and for a suite's verdict. */
#define ALPHA 0.04

/* What an interval rests on. */
enum basis {
	BASIS_NONE, /* there is no interval */
	BASIS_SAMPLES, /* those within one or two runs, which miss what differs from run to run */
	BASIS_RANKS, /* of the runs */
	BASIS_EXACT, /* the counts repeat */
};

struct shift {
	enum basis basis;
	double estimate, low, high; /* the last two are NAN without a basis */
	/* With BASIS_RANKS: how likely so clear a shift in its direction is, if nothing changed. */
	double chance;
};

/* Each side has at least one value. A shift of up to @margin is none. */
struct shift estimate_shift(const struct values *old, const struct values *new, double margin);

/* How many of the greatest of @values lie so far above the rest that they are of another kind. */
size_t count_outliers(const struct values *values);

#endif /* UPMC_TOOL_GATE_SHIFT_H */
