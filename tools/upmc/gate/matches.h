/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Which files are held against which: those of the baseline and of one contender, from one machine. */
#ifndef UPMC_TOOL_GATE_MATCHES_H
#define UPMC_TOOL_GATE_MATCHES_H

#include "gate/remarks.h"
#include "results/subjects.h"

/* One side's file or folder. */
struct input {
	const char *name; /* for messages */
	const char *path;
	struct results results;
};

/* It borrows its files from the inputs. */
struct match {
	const struct input *inputs[NR_SIDES];
	char *machine; /* its architecture, and its CPU too if another match has that architecture */
	bool has_other_machines;
	bool with_regions;
	/* What is judged. Those are the profiles only if OLD has nothing else. */
	struct results judged[NR_SIDES];
	struct results profiles[NR_SIDES];

	/* The suite gathers these from the files. */
	struct subjects subjects, profiled;
};

struct matches {
	struct match *items;
	size_t nr;
};

/* Adds a match for each machine, or just one if neither side has files of several. */
void add_matches(struct matches *matches, const struct input *old, const struct input *new,
		 struct remarks *remarks);
void matches_free(struct matches *matches);

#endif /* UPMC_TOOL_GATE_MATCHES_H */
