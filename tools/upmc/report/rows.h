/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The rows of a report. Their order and their figures are worked out here, for every form. */
#ifndef UPMC_TOOL_REPORT_ROWS_H
#define UPMC_TOOL_REPORT_ROWS_H

#include "report/view.h"
#include "results/derived.h"

struct listed_benchmark {
	const struct result_file *file;
	const struct upmc_benchmark *benchmark;
	const struct upmc_benchmark *baseline; /* or NULL */
};

struct benchmark_list {
	struct listed_benchmark *entries;
	const struct upmc_benchmark **items; /* the benchmarks of @entries by themselves */
	size_t nr;
};

/* Lists those of @nr_files @files that @view shows, in the order that it asks for. */
struct benchmark_list list_benchmarks(const struct result_file *files, size_t nr_files,
				      const struct view *view);
void benchmark_list_free(struct benchmark_list *list);

/* Gives the series @name of @benchmark if that has samples, else NULL. */
const struct upmc_metric *find_samples(const struct upmc_benchmark *benchmark, const char *name);

struct benchmark_row {
	const struct result_file *file;
	const struct upmc_benchmark *benchmark;
	double relative[MAX_QUANTITIES]; /* each series' median over the baseline's, or NAN */
	struct derived_list derived;
};

void for_each_benchmark(const struct benchmark_list *list,
			void (*visit)(const struct benchmark_row *row, void *arg), void *arg);

/* Each is in percent, and not finite if it is not known. */
struct shares {
	double of_total; /* all that was counted in any region */
	double thread_imbalance;
	double rank_imbalance;
};

struct region_row {
	const struct tree *tree;
	const struct branch *branch;
	struct shares shares[MAX_QUANTITIES];
	struct derived_list derived; /* in the order of derive_tree() */
};

/* Visits the regions of walk_shown(). Their shares are those of the whole tree. */
void for_each_region(const struct tree *tree, const struct view *view,
		     void (*visit)(const struct region_row *row, void *arg), void *arg);

#endif /* UPMC_TOOL_REPORT_ROWS_H */
