/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Work that has moved to threads or children whose events are not counted. */
#ifndef UPMC_TOOL_GATE_ELSEWHERE_H
#define UPMC_TOOL_GATE_ELSEWHERE_H

#include "results/subjects.h"

/*
 * Gives a reason for the caller to free if there is more of that in NEW than in OLD, or NULL. Both
 * sides have runs. @fell tells whether any run of NEW counted clearly less.
 */
char *why_work_moved(const struct subject *subject, bool fell);

#endif /* UPMC_TOOL_GATE_ELSEWHERE_H */
