/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Runs commands in turn, so that a drift of the machine hits them all, until they can be judged. */
#ifndef UPMC_TOOL_COMPARE_CONTEST_H
#define UPMC_TOOL_COMPARE_CONTEST_H

#include "compare/contender.h"

struct contest {
	struct contender *contenders; /* the first is the baseline */
	size_t nr;
	unsigned int least_runs, most_runs; /* of each */
};

/* Outputs the verdict, and returns the exit status. */
int hold_contest(const struct contest *contest);

#endif /* UPMC_TOOL_COMPARE_CONTEST_H */
