/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* How far one set of runs lies above another. */
#ifndef UPMC_TOOL_SHIFT_H
#define UPMC_TOOL_SHIFT_H

#include "results/subjects.h"

/* The true shift is above @low, and below @high, each with 95% confidence. They are NAN if unknown. */
struct shift {
	double estimate, low, high;
};

/* Each side has at least one value. */
struct shift estimate_shift(const struct values *old, const struct values *new);

#endif /* UPMC_TOOL_SHIFT_H */
