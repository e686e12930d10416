/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The parts of "upmc report". */
#ifndef UPMC_TOOL_REPORT_H
#define UPMC_TOOL_REPORT_H

#include "results/merge.h"

struct view {
	const char *sort; /* a metric, or NULL */
	const char *baseline; /* a benchmark, or NULL */
	bool bars;
};

struct benchmark_list {
	const struct upmc_benchmark **items;
	size_t nr;
};

/* In the order that @view asks for. The caller frees the items. */
struct benchmark_list list_benchmarks(const struct result_file *file, const struct view *view);

/* Gives one benchmark for each name, whose samples are the medians of its runs. */
struct upmc_result *summarise_runs(const struct results *results, bool *repeated);

/* The length of a benchmark's name without the size that a sweep has added. */
size_t stem_length(const char *name);

/* Gives a median over that of the baseline, which in a sweep has the same size; or NAN. */
double relative_to(const char *baseline, const struct upmc_result *result,
		   const struct upmc_benchmark *benchmark, const struct upmc_metric *metric);
bool has_baseline(const char *baseline, const struct upmc_result *result);

/* The position of the metric that a tree's shares and its self, min and max columns are of. */
size_t focus_of(const struct tree *tree, const struct view *view);

/* For people. */
void output_conditions(const struct upmc_result *result);
void draw_benchmarks(const struct benchmark_list *list, const char *name);
void draw_tree(const struct tree *tree, size_t metric);
void output_stacks(const struct merged *merged, const struct view *view);
void output_benchmarks(const struct result_file *file, const struct view *view);
void output_tree(const struct tree *tree, bool apart, const struct view *view);
void output_tallies(const struct merged *merged);

/* For programs: CSV or JSON. */
void output_rows(const struct results *results, const struct merged *merged,
		 const struct view *view);

#endif /* UPMC_TOOL_REPORT_H */
