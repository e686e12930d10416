/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Regions, counters and timers, added up over threads and processes. */
#ifndef UPMC_TOOL_MERGE_H
#define UPMC_TOOL_MERGE_H

#include <upmc/region.h>

#include "results/runs.h"

struct sums {
	uint64_t total, self, min, max;
};

/* How far the busiest thread and the busiest rank lie above the mean, in percent; or NAN. */
struct balance {
	double of_threads, of_ranks;
};

/* A thread of a tree. Those of one run follow each other, and so do those of one of its ranks. */
struct member {
	const struct upmc_thread *thread;
	size_t run; /* the number of its run, from 0 */
	int64_t pid;
	int32_t rank;
	bool is_forked;
	bool is_main; /* the first thread of a process that is not forked */
	size_t first_in_rank; /* the position of that member */
	struct part *parts; /* one for each of its regions; NULL for the only thread of a tree */
};

/* A thread's region, as a part of a branch. */
struct part {
	const struct upmc_region *region;
	size_t member; /* the thread's position */
	const struct part *next; /* of the same member, or of an earlier one */
};

/* One call path, and so one row of a report. There may be millions, so it is packed. */
struct branch {
	const char *name;
	struct branch *parent;
	struct branch **children;
	uint32_t nr_children;
	uint32_t threads; /* that ran it */
	void *index; /* of @children by name, for tsearch() */
	const struct part *parts;
	struct balance *balance; /* per quantity; NULL unless threads of one run share the path */
	uint32_t open; /* a thread has at most one open call of a path */
	uint16_t depth; /* 0 for a top region */
	bool is_listed; /* among its parent's @children */
	bool is_gathered; /* it holds calls from regions that are not around it; see team.c */
	uint64_t calls, lost, unfinished, in_coroutine;
	const uint64_t *last_read; /* of any one thread, or NULL */
	struct sums sums[]; /* per quantity */
};

/* The call paths of one thread, or of all the threads that counted the same events. */
struct tree {
	const struct result_file *file; /* of @thread */
	const struct upmc_thread *thread; /* the first */
	const char *const *quantities; /* the names of time and the events */
	size_t nr_quantities;
	struct member *members;
	size_t nr_threads; /* the length of @members */
	bool has_ranks; /* several MPI ranks share some path */
	bool has_joined; /* some region is not where its thread recorded it; see team.c */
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

/* Gives a branch with no name and no calls, as the root is. */
struct branch *branch_create(const struct tree *tree);

/* Finds or creates a child. It is listed among the children once a region is added to it. */
struct branch *branch_child(const struct tree *tree, struct branch *parent, const char *name);

uint64_t part_total(const struct part *part, size_t quantity);

/* Gives a path's names from the top down, and returns how many there are. */
size_t branch_names(const struct branch *branch, const char *names[UPMC_REGION_MAX_DEPTH]);

/* Joins them with slashes; a slash or a backslash in a name gets a backslash. The caller frees it. */
char *branch_path(const struct branch *branch);

/* All that was counted. The top regions may hold less: they can be open, or have been joined. */
double tree_total(const struct tree *tree, size_t quantity);

/* How far the busiest thread or rank is above the mean, in percent; or NAN. See balance.c. */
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
