/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Whether the files of two sides may be compared at all. */
#ifndef UPMC_TOOL_GATE_SIDES_H
#define UPMC_TOOL_GATE_SIDES_H

#include "gate/remarks.h"
#include "results/files.h"

/* One side's file or folder. */
struct input {
	const char *name; /* for messages */
	const char *path;
	struct results results;
};

/* Returns false if they may not, after adding a doubt. It drops @new's copies of the runs of @old. */
bool check_sides(const struct input *old, struct input *new, bool with_regions,
		 struct remarks *remarks);

#endif /* UPMC_TOOL_GATE_SIDES_H */
