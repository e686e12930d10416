// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Prints benchmarks as a table, all at once or one by one. */
#include <string.h>

#include <upmc/bench.h>

#include "base/error.h"
#include "base/macros.h"
#include "result/render.h"
#include "text/benchmarks.h"

/*
 * The least widths of the columns from BENCHMARK to SPREAD. They leave room for usual names and
 * figures, so that a streamed table seldom has to repeat its headings.
 */
static const size_t usual_widths[] = { 20, 14, 11, 11, 11, 11, 11, 6 };

static void add_derived(const struct upmc_derived *derived, void *out)
{
	upmc_add_derived_row(out, derived);
}

static void add_benchmark(struct upmc_benchmark_table *out, const struct upmc_benchmark *benchmark)
{
	upmc_add_series_rows(out, benchmark, NULL);
	upmc_benchmark_derive(benchmark, add_derived, out);
}

static void tabulate(struct upmc_table *table, const struct upmc_benchmark *const *benchmarks,
		     size_t n)
{
	struct upmc_benchmark_table out = { .table = table };

	for (size_t i = 0; i < n; i++)
		if (benchmarks[i]->work)
			out.per_unit = true;
	upmc_add_benchmark_columns(&out);
	for (size_t i = 0; i < n; i++)
		add_benchmark(&out, benchmarks[i]);
}

static int print(struct upmc_table *table, FILE *file)
{
	if (upmc_table_print(table, file))
		return upmc_no_memory();
	return 0;
}

/* Makes the columns of @next at least as wide as those that have been printed, or as usual. */
static void widen(struct upmc_table *next, const struct upmc_table *printed)
{
	for (size_t i = 0; i < ARRAY_SIZE(usual_widths); i++) {
		struct upmc_table_column *column = &next->columns[i];

		if (printed->nr_columns) {
			*column = printed->columns[i];
			continue;
		}
		column->width = usual_widths[i];
		if (column->kind == UPMC_COLUMN_FIGURE)
			column->tail = strlen(".00");
	}
	upmc_table_measure(next);
}

/* The last column pushes nothing aside, so it may be of any width. */
static bool fits_under(const struct upmc_table *next, const struct upmc_table *printed)
{
	if (next->nr_columns > printed->nr_columns)
		return false;
	for (size_t i = 0; i + 1 < next->nr_columns; i++)
		if (next->columns[i].width > printed->columns[i].width ||
		    next->columns[i].tail > printed->columns[i].tail)
			return false;
	return true;
}

int upmc_stream_benchmark(struct upmc_table *table, FILE *file,
			  const struct upmc_benchmark *benchmark)
{
	struct upmc_table next = { 0 };

	tabulate(&next, &benchmark, 1);
	if (next.failed) {
		upmc_table_free(&next);
		return upmc_no_memory();
	}
	widen(&next, table);

	if (fits_under(&next, table)) {
		/* After the usual columns comes SAMPLES, and perhaps PER UNIT before it. */
		struct upmc_benchmark_table out = {
			.table = table,
			.per_unit = table->nr_columns > ARRAY_SIZE(usual_widths) + 1,
		};

		upmc_table_free(&next);
		add_benchmark(&out, benchmark);
	} else {
		if (table->nr_columns)
			fputc('\n', file);
		upmc_table_free(table);
		*table = next;
	}
	return print(table, file);
}

int upmc_bench_print(FILE *file, const struct upmc_benchmark *const *benchmarks, size_t n)
{
	struct upmc_table table = { 0 };
	int err;

	tabulate(&table, benchmarks, n);
	err = print(&table, file);
	upmc_table_free(&table);
	return err;
}
