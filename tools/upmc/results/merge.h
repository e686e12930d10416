/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Regions, counters and timers, added up over threads and processes. */
#ifndef UPMC_TOOL_MERGE_H
#define UPMC_TOOL_MERGE_H

#include <upmc/region.h>

#include "results/runs.h"

struct sums {
	uint64_t total, self, min, max;
};

/* How one quantity of a call path is shared. Only a path that several threads ran has these. */
struct balance {
	uint64_t most_in_thread, most_in_rank;
	uint64_t in_rank; /* so far, in the rank that is being added */
};

/* One call path. */
struct branch {
	const char *name;
	struct branch *parent;
	struct branch **children;
	uint32_t nr_children;
	uint32_t depth; /* 0 for a top region */
	void *index; /* of @children by name, for tsearch() */
	struct balance *balance; /* per quantity, or NULL */
	uint32_t threads, ranks;
	int32_t last_rank;
	uint64_t calls, lost, unfinished, open, in_coroutine;
	const uint64_t *last_read; /* of any one thread, or NULL */
	struct sums sums[]; /* per quantity */
};

/* The call paths of one thread, or of all the threads that counted the same events. */
struct tree {
	const struct result_file *file; /* of @thread */
	const struct upmc_thread *thread; /* the first */
	const char *const *quantities; /* the names of time and the events */
	size_t nr_quantities;
	size_t nr_threads;
	bool has_ranks; /* some path ran in several MPI ranks */
	uint64_t errors;
	const char *first_error;
	struct branch *root; /* which is no region */
};

/* A counter or a timer. */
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

/* What these return borrows from the files. */
struct merged merge(const struct results *results, bool apart);
struct merged merge_run(const struct run *run);
void merged_free(struct merged *merged);

/* Gives a path's names from the top down, and returns how many there are. */
size_t branch_names(const struct branch *branch, const char *names[UPMC_REGION_MAX_DEPTH]);

/* Joins them with slashes; a slash or a backslash in a name gets a backslash. The caller frees it. */
char *branch_path(const struct branch *branch);

/* The sum of a quantity over the top regions. */
double tree_total(const struct tree *tree, size_t quantity);

/* How far the busiest thread or rank is above the mean of those that ran the path, in percent; or NAN. */
double thread_imbalance(const struct branch *branch, size_t quantity);
double rank_imbalance(const struct branch *branch, size_t quantity);

/* Gives the position of the quantity @name in @tree, or -1. */
int tree_quantity(const struct tree *tree, const char *name);

/* Puts the children of every branch in falling order of their total of @quantity. */
void tree_sort(struct tree *tree, int quantity);

/* Visits each region before its children. */
void tree_walk(const struct tree *tree,
	       void (*visit)(const struct tree *tree, const struct branch *branch, void *arg),
	       void *arg);

#endif /* UPMC_TOOL_MERGE_H */
