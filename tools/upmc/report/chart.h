/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Bars and histograms that fit in a table's cell. */
#ifndef UPMC_TOOL_CHART_H
#define UPMC_TOOL_CHART_H

#include "output.h"

/* @share is from 0 to 1. */
void add_bar(struct upmc_table *table, double share);

/* The values in @sorted, in equal bins from the first to the last. */
void add_histogram(struct upmc_table *table, const double *sorted, size_t n);

#endif /* UPMC_TOOL_CHART_H */
