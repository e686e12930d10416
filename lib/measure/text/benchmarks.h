/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The table of benchmarks that a benchmark program and "upmc report" both print. */
#ifndef UPMC_TEXT_BENCHMARKS_H
#define UPMC_TEXT_BENCHMARKS_H

#include <upmc/result.h>

#include "text/choice.h"
#include "text/unit.h"

struct upmc_benchmark_table {
	struct upmc_table table;
	const struct upmc_tail *tail; /* the percentile that it has a column for, or NULL */
	bool per_unit; /* it has the column PER UNIT */
	bool relative; /* it has the column VS BASELINE */
	struct upmc_choice choice;
	const struct upmc_benchmark *unnamed; /* the present one, until it has its first row */
};

/* A benchmark's series side by side, for the functions of text/choice.h. */
struct upmc_series_list {
	const struct upmc_metric *items[1 + UPMC_MAX_EVENTS];
	const char *names[1 + UPMC_MAX_EVENTS];
	size_t nr;
};

void upmc_list_series(struct upmc_series_list *list, const struct upmc_benchmark *benchmark);

/* Adds the columns that @out asks for, and those that @n benchmarks need. */
void upmc_add_benchmark_columns(struct upmc_benchmark_table *out,
				const struct upmc_benchmark *const *benchmarks, size_t n);

/* Adds a row for each chosen series. @relative has a figure for all, if the table has that column. */
void upmc_add_series_rows(struct upmc_benchmark_table *out, const struct upmc_benchmark *benchmark,
			  const double *relative);

/* Adds a row for @derived below those, if that is chosen. */
void upmc_add_derived_row(struct upmc_benchmark_table *out, const struct upmc_derived *derived);

/* The unit of all the figures in the row of @series. */
struct upmc_unit upmc_unit_of_series(const struct upmc_metric *series);

/* Adds the name of @series, and with it the @unit that the figures of its row are in. */
void upmc_add_series_name(struct upmc_table *table, const struct upmc_metric *series,
			  struct upmc_unit unit);

/* Gives what a reader must know of the value of @derived, or NULL. */
const char *upmc_derived_remark(const struct upmc_derived *derived);

/* These two give NAN where the table has no figure. */
double upmc_spread_percent(const struct upmc_metric *series);
double upmc_median_per_unit(const struct upmc_benchmark *benchmark,
			    const struct upmc_metric *series);

/* The rule behind upmc_metric_bound(). */
double upmc_upper_bound(const struct upmc_benchmark *benchmark, const struct upmc_metric *series);

/* The share of a benchmark's CPU time that its events did not count; 0 if too small to mention. */
double upmc_uncounted_percent(const struct upmc_benchmark *benchmark);

#endif /* UPMC_TEXT_BENCHMARKS_H */
