/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Figures for people to read. A value has decimals unless it is whole or large. */
#ifndef UPMC_TEXT_NUMBER_H
#define UPMC_TEXT_NUMBER_H

#include <math.h>

#include "text/table.h"

static inline int upmc_decimals(double value)
{
	if (value == floor(value) || value >= 1e5)
		return 0;
	if (value >= 100)
		return 1;
	if (value >= 1)
		return 2;
	if (value >= 0.01)
		return 3;
	return 5;
}

/* NAN gives a dash. */
static inline void upmc_table_figure(struct upmc_table *table, double value)
{
	if (isnan(value))
		upmc_table_cell(table, "-");
	else
		upmc_table_cell(table, "%.*f", upmc_decimals(value), value);
}

/* What is not finite gives a dash. */
static inline void upmc_table_percent(struct upmc_table *table, double percent)
{
	if (isfinite(percent))
		upmc_table_cell(table, "%.1f%%", percent);
	else
		upmc_table_cell(table, "-");
}

/* A ratio or a metric has two decimals, or more if it is small. NAN gives a dash. */
static inline void upmc_table_derived(struct upmc_table *table, double value)
{
	if (isnan(value))
		upmc_table_cell(table, "-");
	else if (value == 0 || fabs(value) >= 0.1)
		upmc_table_cell(table, "%.2f", value);
	else
		upmc_table_cell(table, "%.5f", value);
}

#endif /* UPMC_TEXT_NUMBER_H */
