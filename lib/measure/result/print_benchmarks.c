// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Prints benchmarks as a table, all at once or one by one. */
#include <string.h>

#include <upmc/bench.h>

#include "base/error.h"
#include "base/macros.h"
#include "result/render.h"
#include "text/verdicts.h"

/*
 * The least widths of the first columns, from BENCHMARK on. They leave room for usual names and
 * figures, so that a streamed table seldom has to repeat its headings.
 */
static const size_t usual_widths[] = { 20, 14, 10, 10, 10, 10, 10, 10 };

static void add_derived(const struct upmc_derived *derived, void *out)
{
	upmc_add_derived_row(out, derived);
}

static void add_benchmark(struct upmc_benchmark_table *out, const struct upmc_benchmark *benchmark)
{
	upmc_add_series_rows(out, benchmark, NULL);
	upmc_benchmark_derive(benchmark, add_derived, out);
}

static void tabulate(struct upmc_benchmark_table *out,
		     const struct upmc_benchmark *const *benchmarks, size_t n)
{
	upmc_add_benchmark_columns(out, benchmarks, n);
	for (size_t i = 0; i < n; i++)
		add_benchmark(out, benchmarks[i]);
}

static int print(struct upmc_table *table, FILE *file)
{
	if (upmc_table_print(table, file))
		return upmc_no_memory();
	return 0;
}

static int print_verdicts(FILE *file, const struct upmc_benchmark *const *benchmarks, size_t n)
{
	struct upmc_table table = { 0 };
	bool any_passed = upmc_tabulate_verdicts(&table, benchmarks, n);
	int err;

	if (table.nr_columns)
		fputc('\n', file);
	err = print(&table, file);
	if (any_passed)
		fputs(UPMC_NO_PROOF "\n", file);
	upmc_table_free(&table);
	return err;
}

/* Makes the columns of @next at least as wide as those that have been printed, or as usual. */
static void widen(struct upmc_table *next, const struct upmc_table *printed)
{
	for (size_t i = 0; i + 1 < next->nr_columns; i++) {
		struct upmc_table_column *column = &next->columns[i];

		if (next->nr_columns == printed->nr_columns) {
			*column = printed->columns[i];
			continue;
		}
		if (i >= ARRAY_SIZE(usual_widths) || column->kind == UPMC_COLUMN_NUMBER)
			continue;
		column->width = usual_widths[i];
		if (column->kind == UPMC_COLUMN_FIGURE)
			column->tail = strlen(".000");
	}
	upmc_table_measure(next);
}

/* The last column pushes nothing aside, so it may be of any width. */
static bool fits_under(const struct upmc_benchmark_table *next,
		       const struct upmc_benchmark_table *printed)
{
	if (next->table.nr_columns != printed->table.nr_columns || next->tail != printed->tail)
		return false;
	for (size_t i = 0; i + 1 < next->table.nr_columns; i++)
		if (next->table.columns[i].width > printed->table.columns[i].width ||
		    next->table.columns[i].tail > printed->table.columns[i].tail)
			return false;
	return true;
}

int upmc_stream_benchmark(struct upmc_benchmark_table *printed, FILE *file,
			  const struct upmc_result *result, const struct upmc_benchmark *benchmark)
{
	struct upmc_benchmark_table next = { .per_unit = printed->per_unit,
					     .tail = printed->tail,
					     .choice.emulated = upmc_is_emulated(result) };
	int err;

	tabulate(&next, &benchmark, 1);
	if (next.table.failed) {
		upmc_table_free(&next.table);
		return upmc_no_memory();
	}
	widen(&next.table, &printed->table);

	if (fits_under(&next, printed)) {
		upmc_table_free(&next.table);
		add_benchmark(printed, benchmark);
	} else {
		if (printed->table.nr_columns)
			fputc('\n', file);
		upmc_table_free(&printed->table);
		*printed = next;
	}
	err = print(&printed->table, file);
	if (err || !upmc_has_verdict(benchmark))
		return err;

	/* A verdict ends the table, so that the next benchmark gets headings of its own. */
	upmc_table_free(&printed->table);
	*printed = (struct upmc_benchmark_table){ 0 };
	err = print_verdicts(file, &benchmark, 1);
	fputc('\n', file);
	return err;
}

int upmc_bench_print(FILE *file, const struct upmc_benchmark *const *benchmarks, size_t n)
{
	struct upmc_benchmark_table out = { 0 };
	int err;

	tabulate(&out, benchmarks, n);
	err = print(&out.table, file);
	upmc_table_free(&out.table);
	if (err)
		return err;
	return print_verdicts(file, benchmarks, n);
}
