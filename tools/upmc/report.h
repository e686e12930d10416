/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The parts of "upmc report". */
#ifndef UPMC_TOOL_REPORT_H
#define UPMC_TOOL_REPORT_H

#include "merge.h"

struct view {
	const char *sort; /* a metric, or NULL */
	bool bars;
};

struct benchmark_list {
	const struct upmc_benchmark **items;
	size_t nr;
};

/* In the order that @view asks for. The caller frees the items. */
struct benchmark_list list_benchmarks(const struct result_file *file, const struct view *view);

/* For people. */
void print_benchmarks(const struct result_file *file, const struct view *view);
void print_tree(const struct tree *tree, bool apart, const struct view *view);
void print_tallies(const struct merged *merged);

/* For programs: CSV or JSON. */
void print_rows(const struct results *results, const struct merged *merged,
		const struct view *view);

#endif /* UPMC_TOOL_REPORT_H */
