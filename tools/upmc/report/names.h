/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Whether the names in a report's options stand for anything. */
#ifndef UPMC_TOOL_REPORT_NAMES_H
#define UPMC_TOOL_REPORT_NAMES_H

#include "report/view.h"

/* Holds --filter, --metric and --sort against what is to be shown. Returns 0 or an exit status. */
int check_names(const struct results *results, const struct merged *merged,
		const struct view *view);

/* The same for folded stacks, which have only regions, and only what adds up. */
int check_names_for_stacks(const struct results *results, const struct merged *merged,
			   const struct view *view);

#endif /* UPMC_TOOL_REPORT_NAMES_H */
