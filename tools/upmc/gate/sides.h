/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Whether the files of two sides may be compared at all. */
#ifndef UPMC_TOOL_GATE_SIDES_H
#define UPMC_TOOL_GATE_SIDES_H

#include "gate/matches.h"

/* Adds a doubt about runs that are not whole, and drops @new's copies of the runs of @old. */
void check_inputs(const struct input *old, struct input *new, struct remarks *remarks);

/* Returns false if its files may not be compared, after adding a doubt. */
bool check_match(const struct match *match, struct remarks *remarks);

#endif /* UPMC_TOOL_GATE_SIDES_H */
