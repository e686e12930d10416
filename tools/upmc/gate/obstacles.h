/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What keeps one subject from being compared. Each gives NULL, or a reason for the caller to free. */
#ifndef UPMC_TOOL_GATE_OBSTACLES_H
#define UPMC_TOOL_GATE_OBSTACLES_H

#include "results/values.h"

/* Why there is no change to measure. There is none in a subject that NEW added, yet no reason. */
char *why_incomparable(const struct subject *subject, const char *name,
		       const struct values values[NR_SIDES]);

/* Why NEW may have been counted for less than it did, so that only a regression can be believed. */
char *why_no_gain(const struct subject *subject, const char *name, bool fell);

#endif /* UPMC_TOOL_GATE_OBSTACLES_H */
