/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The order of --sort: the greatest first, by a quantity or a derived metric. */
#ifndef UPMC_TOOL_REPORT_SORT_H
#define UPMC_TOOL_REPORT_SORT_H

#include "report/rows.h"

/* What has no value for @name comes last, and equals are in the order of their names. */
void sort_benchmarks(struct listed_benchmark *entries, size_t nr, const char *name);

/* Sorts the children of every region. A tree that lacks @name stays as it is. */
void sort_regions(struct tree *tree, const char *name);

#endif /* UPMC_TOOL_REPORT_SORT_H */
