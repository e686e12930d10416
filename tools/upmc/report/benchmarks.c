// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Benchmarks, for people. */
#include <string.h>

#include "output.h"
#include "report/chart.h"
#include "report/report.h"
#include "text/benchmarks.h"
#include "text/number.h"
#include "text/verdicts.h"

static void output_bars(const struct benchmark_list *list, const char *quantity)
{
	struct upmc_table table = { 0 };
	double greatest = 0;

	for (size_t i = 0; i < list->nr; i++) {
		const struct upmc_metric *series = find_samples(list->items[i], quantity);

		if (series)
			greatest = fmax(greatest, series->median);
	}
	upmc_table_column(&table, UPMC_COLUMN_TEXT, "BENCHMARK");
	upmc_table_column(&table, UPMC_COLUMN_TEXT, "MEDIAN %s", quantity);
	upmc_table_column(&table, UPMC_COLUMN_FIGURE, "FROM");
	upmc_table_column(&table, UPMC_COLUMN_TEXT, "HISTOGRAM");
	upmc_table_column(&table, UPMC_COLUMN_FIGURE, "TO");
	for (size_t i = 0; i < list->nr; i++) {
		const struct upmc_metric *series = find_samples(list->items[i], quantity);

		if (!series)
			continue;
		upmc_table_cell(&table, "%s", list->items[i]->name);
		add_bar(&table, series->median, greatest);
		upmc_table_amount(&table, series->min, upmc_unit_of_series(series));
		add_histogram(&table, series->sorted, series->nr_samples);
		upmc_table_amount(&table, series->max, upmc_unit_of_series(series));
	}
	output_gap();
	output_table(&table);
}

static void add_benchmark(const struct benchmark_row *row, void *out)
{
	upmc_add_series_rows(out, row->benchmark, row->relative);
	for (size_t i = 0; i < row->derived.nr; i++)
		upmc_add_derived_row(out, &row->derived.items[i]);
}

static void output_figures(const struct benchmark_list *list, const struct view *view)
{
	struct upmc_benchmark_table out = { .relative = view->baseline,
					    .choice = choice_for(view, list->entries->file) };

	upmc_add_benchmark_columns(&out, list->items, list->nr);
	for_each_benchmark(list, add_benchmark, &out);
	output_gap();
	output_table(&out.table);
}

static void output_verdicts(const struct benchmark_list *list)
{
	struct upmc_table table = { 0 };
	bool any_passed = upmc_tabulate_verdicts(&table, list->items, list->nr);

	if (!table.nr_columns)
		return;
	output_gap();
	output_table(&table);
	if (any_passed)
		output_line(UPMC_NO_PROOF);
}

static const char *quantity_to_draw(const struct listed_benchmark *first, const struct view *view)
{
	struct upmc_choice choice = choice_for(view, first->file);
	struct upmc_series_list series;

	upmc_list_series(&series, first->benchmark);
	if (!series.nr)
		return UPMC_TIME;
	return series.names[upmc_focus(&choice, series.names, series.nr)];
}

void output_benchmark_list(const struct benchmark_list *list, const struct view *view)
{
	const char *quantity = quantity_to_draw(list->entries, view);

	output_figures(list, view);
	output_verdicts(list);
	if (view->charts)
		draw_benchmarks(list, quantity);
	else if (view->bars)
		output_bars(list, quantity);
}

void output_benchmarks(const struct result_file *file, const struct view *view)
{
	struct benchmark_list list = list_benchmarks(file, 1, view);

	if (list.nr)
		output_benchmark_list(&list, view);
	benchmark_list_free(&list);
}

/* The same lines as a benchmark program prints. */
void output_conditions(const struct upmc_result *result)
{
	char *text = NULL, *rest, *line;
	size_t size;
	FILE *file = must(open_memstream(&text, &size));

	upmc_result_print_conditions(file, result);
	fclose(file);
	for (line = strtok_r(must(text), "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
		output_line("%s", line);
	free(text);
}
