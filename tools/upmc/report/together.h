/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The benchmarks of several files, held against each other in one table. */
#ifndef UPMC_TOOL_REPORT_TOGETHER_H
#define UPMC_TOOL_REPORT_TOGETHER_H

#include "results/files.h"

/* Gives the files that hold benchmarks, from the oldest on. The caller frees only the array. */
struct results benchmark_files(const struct results *results);

/* Says how two of @files are of different machines, in a text for the caller to free; or NULL. */
char *describe_machines(const struct results *files);

/* Whether no two of @files have benchmarks of one name, so that a name tells a table's rows apart. */
bool names_are_distinct(const struct results *files);

/* Outputs the conditions of @files, with those labels and formulas that all of them have. */
void output_common_conditions(const struct results *files);

#endif /* UPMC_TOOL_REPORT_TOGETHER_H */
