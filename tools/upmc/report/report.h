/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The forms of "upmc report". Each takes its figures from rows.h. */
#ifndef UPMC_TOOL_REPORT_H
#define UPMC_TOOL_REPORT_H

#include "report/rows.h"

/* benchmarks.c, regions.c, threads.c, tallies.c and profile.c: lines and tables, for people. */
void output_conditions(const struct upmc_result *result);
void output_benchmarks(const struct result_file *file, const struct view *view);
void output_benchmark_list(const struct benchmark_list *list,
			   const struct view *view); /* not empty */
void output_tree(const struct tree *tree, bool apart, const struct view *view);
void output_threads(const struct tree *tree, size_t focus, const struct view *view);
void output_tallies(const struct merged *merged, const struct view *view);
void output_profile(const struct tree *tree, const struct view *view);

/* drawings.c: the charts that go with those. */
void draw_benchmarks(const struct benchmark_list *list, const char *quantity);
void draw_tree(const struct tree *tree, size_t quantity, const struct view *view);

/* records.c: one row for each record and quantity, for programs. */
void output_records(const struct results *results, const struct merged *merged,
		    const struct view *view);

/* stacks.c: call paths, for flame graphs. */
void output_stacks(const struct merged *merged, const struct view *view);

/* The form "records" of a command that has just measured. @results holds only benchmarks. */
int show_benchmark_records(const void *results);

#endif /* UPMC_TOOL_REPORT_H */
