/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What can be compared: a benchmark, a command or a region, with its runs on each side. */
#ifndef UPMC_TOOL_SUBJECTS_H
#define UPMC_TOOL_SUBJECTS_H

#include <regex.h>

#include "results/merge.h"

enum side {
	OLD,
	NEW,
	NR_SIDES
};

/* It has a @benchmark, or else a @tree and a @branch. */
struct run {
	const struct upmc_benchmark *benchmark;
	const struct tree *tree;
	const struct branch *branch;
};

struct subject {
	char *name;
	const char *kind; /* "benchmark", "command" or "region" */
	struct run *runs[NR_SIDES];
	size_t nr_runs[NR_SIDES];
	/* If unify_methods() changed any run: one of those, and the run that it went by. Else NULL. */
	const struct upmc_benchmark *converted, *model;
};

/* Start it zeroed. It borrows from the results. */
struct subjects {
	struct subject **items;
	size_t nr;
	void *index; /* for tsearch() */
	struct merged *merged; /* one for each file of regions */
	size_t nr_merged;
	struct upmc_result *converted; /* holds the copies that unify_methods() made, or is NULL */
};

/* These leave out the names that @filter does not match, unless it is NULL. */
void add_benchmarks(struct subjects *all, enum side side, const struct results *results,
		    const regex_t *filter);
void add_regions(struct subjects *all, enum side side, const struct results *results,
		 const regex_t *filter);

/* If each side has one command, they are the same subject, whatever their words. */
void pair_commands(struct subjects *all);
void subjects_free(struct subjects *all);

/* What the runs of a subject on one side gave for time, an event or a metric. */
struct values {
	double *sorted; /* one for each run; the caller frees them */
	size_t nr;
	double margin; /* how far a run's value may be off, as its own samples tell; NAN if they cannot */
	size_t nr_bounds; /* how many of them are only upper bounds */
	const char *problem; /* why they cannot be compared, or NULL */
};

struct values subject_values(const struct subject *subject, enum side side, const char *name);

#endif /* UPMC_TOOL_SUBJECTS_H */
