/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The counts of a command's runs, in a group for the whole ones and one for each flaw. */
#ifndef UPMC_TOOL_RUN_TALLY_H
#define UPMC_TOOL_RUN_TALLY_H

#include "run/quantities.h"

struct sample {
	uint64_t values[MAX_QUANTITIES];
	bool given[MAX_QUANTITIES];
};

struct group {
	char *flaw; /* or NULL */
	size_t nr_runs;
	uint64_t *counts[MAX_QUANTITIES]; /* NULL for a quantity that some run did not give */
};

struct tally {
	struct group *groups;
	size_t nr;
};

/* @sample is NULL for a flaw that no run has, such as an interruption between two. */
void tally_add(struct tally *tally, const char *flaw, const struct sample *sample);

/* Adds a benchmark for each group, which borrows from @tally. That of the whole runs comes first. */
void tally_to_result(const struct tally *tally, const struct quantities *quantities,
		     const char *name, struct upmc_result *result);

/* Prints a line on the groups that have a flaw, if there are any. */
void tally_tell_flaws(const struct tally *tally);

void tally_free(struct tally *tally);

#endif /* UPMC_TOOL_RUN_TALLY_H */
