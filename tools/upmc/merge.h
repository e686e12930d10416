/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Regions, counters and timers, added up over threads and processes. */
#ifndef UPMC_TOOL_MERGE_H
#define UPMC_TOOL_MERGE_H

#include "results.h"

struct sums {
	uint64_t total, self, min, max;
};

struct branch {
	const char *name;
	struct branch *parent;
	size_t depth; /* 0 for a top region */
	struct branch **children;
	size_t nr_children;
	void *index; /* of @children by name, for tsearch() */
	uint64_t threads, calls, lost, unfinished, open;
	const uint64_t *last_read; /* of any one thread, or NULL */
	struct sums sums[]; /* per metric */
};

/* The call paths of one thread, or of all the threads that counted the same events. */
struct tree {
	const struct result_file *file; /* of @thread */
	const struct upmc_thread *thread; /* the first, which names the metrics */
	size_t nr_threads;
	uint64_t errors;
	const char *first_error;
	struct branch *root; /* which is no region */
};

struct tally {
	const char *name;
	const struct result_file *file; /* the first that has it */
	bool is_timer;
	int64_t value;
	uint64_t starts;
	struct upmc_times lap, total;
};

struct merged {
	bool apart; /* each thread and each process by itself */
	struct tree **trees;
	size_t nr_trees;
	struct tally **tallies;
	size_t nr_tallies;
	void *tree_index, *tally_index;
};

/* The result refers to @results. */
struct merged merge(const struct results *results, bool apart);
void merged_free(struct merged *merged);

/* Gives the position of the metric @name in @tree, or -1. */
int tree_metric(const struct tree *tree, const char *name);

/* Puts the children of every branch in falling order of their total of @metric. */
void tree_sort(struct tree *tree, int metric);

/* Visits each region before its children. */
void tree_walk(const struct tree *tree,
	       void (*visit)(const struct tree *tree, const struct branch *branch, void *arg),
	       void *arg);

/* As upmc_ratio(), for the totals of @branch. With NULL, tells which ratios the events allow. */
const char *branch_ratio(const struct tree *tree, const struct branch *branch, size_t i,
			 double *ratio);

#endif /* UPMC_TOOL_MERGE_H */
