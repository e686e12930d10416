/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The rows of a report. Their order and their figures are worked out here, for every form. */
#ifndef UPMC_TOOL_REPORT_ROWS_H
#define UPMC_TOOL_REPORT_ROWS_H

#include "results/derived.h"

struct view {
	const char *sort; /* a quantity, or NULL */
	const char *baseline; /* a benchmark, or NULL */
	char **names; /* of the quantities and metrics to show; with none, all are shown */
	size_t nr_names;
	bool bars; /* drawn with characters, in tables */
	bool charts;
};

/* Whether @view shows the quantity or the derived metric @name. */
bool shows_quantity(const struct view *view, const char *name);

struct benchmark_list {
	const struct result_file *file;
	const struct upmc_benchmark **items;
	size_t nr;
};

/* In the order that @view asks for. The caller frees the items. */
struct benchmark_list list_benchmarks(const struct result_file *file, const struct view *view);

/* Gives the series @name of @benchmark if that has samples, else NULL. */
const struct upmc_metric *find_samples(const struct upmc_benchmark *benchmark, const char *name);

struct benchmark_row {
	const struct result_file *file;
	const struct upmc_benchmark *benchmark;
	double relative[MAX_QUANTITIES]; /* each series' median over the baseline's, or NAN */
	struct derived_list derived;
};

void for_each_benchmark(const struct benchmark_list *list, const struct view *view,
			void (*visit)(const struct benchmark_row *row, void *arg), void *arg);

/* Each is in percent, and not finite if it is not known. */
struct shares {
	double of_total; /* that of the top regions */
	double thread_imbalance;
	double rank_imbalance;
};

struct region_row {
	const struct tree *tree;
	const struct branch *branch;
	struct shares shares[MAX_QUANTITIES];
	struct derived_list derived; /* in the order of derive_tree() */
};

/* Visits each region before its children. */
void for_each_region(const struct tree *tree,
		     void (*visit)(const struct region_row *row, void *arg), void *arg);

#endif /* UPMC_TOOL_REPORT_ROWS_H */
