/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What can be compared: a benchmark, a command or a region of one program, with its runs on each side. */
#ifndef UPMC_TOOL_SUBJECTS_H
#define UPMC_TOOL_SUBJECTS_H

#include <regex.h>

#include "results/merge.h"

enum side {
	OLD,
	NEW,
	NR_SIDES
};

enum kind {
	KIND_BENCHMARK,
	KIND_COMMAND,
	KIND_REGION,
};

static inline const char *side_name(enum side side)
{
	return side == OLD ? "OLD" : "NEW";
}

static inline const char *kind_name(enum kind kind)
{
	static const char *const names[] = { "benchmark", "command", "region" };

	return names[kind];
}

/*
 * What a run recorded of a subject: a @benchmark, or else a @tree and a @branch, which add up all
 * the processes of the run. The record of a command holds several runs of it.
 */
struct record {
	const struct run *run;
	const struct upmc_benchmark *benchmark;
	const struct tree *tree;
	const struct branch *branch;
};

struct records {
	struct record *items; /* after set_flawed_aside(), only those of whole runs */
	size_t nr;
	size_t nr_flawed; /* how many runs were set aside */
	const char *flaw; /* that of the first */
};

struct subject {
	char *name;
	char *old_name; /* of a command whose words were others in OLD, or NULL */
	const char *program;
	enum kind kind;
	struct records sides[NR_SIDES];
	/* If unify_methods() changed any run: one of those, and the run that it went by. Else NULL. */
	const struct upmc_benchmark *converted, *model;
};

/* Start it zeroed, but for the first two members. It borrows from the results. */
struct subjects {
	const regex_t *filter; /* which names must match, or NULL */
	bool with_regions;

	struct subject **items;
	size_t nr;
	void *index; /* for tsearch() */
	struct runs runs[NR_SIDES];
	struct merged *merged; /* one for each run with regions */
	size_t nr_merged;
	struct upmc_result *converted; /* holds the copies that unify_methods() made, or is NULL */
};

/* Finds the subjects of @old and @new, which may be NULL, and their whole runs. */
void subjects_gather(struct subjects *all, const struct results *old, const struct results *new);
void subjects_free(struct subjects *all);

#endif /* UPMC_TOOL_SUBJECTS_H */
