/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Bars and histograms that fit in a table's cell. */
#ifndef UPMC_TOOL_CHART_H
#define UPMC_TOOL_CHART_H

#include "output.h"

/* The bar of the @greatest value fills its cell. */
void add_bar(struct upmc_table *table, double value, double greatest);

/* Shows how the values in @sorted are spread, from the first to the last. */
void add_histogram(struct upmc_table *table, const double *sorted, size_t n);

#endif /* UPMC_TOOL_CHART_H */
