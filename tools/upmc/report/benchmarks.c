// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The benchmarks of one file, for people. */
#include <string.h>

#include "output.h"
#include "result/render.h"
#include "text/number.h"
#include "report/chart.h"
#include "command.h"
#include "report/report.h"

static double median_of(const struct upmc_benchmark *benchmark, const char *name)
{
	const struct upmc_metric *metric = upmc_metric_find(benchmark, name);

	return metric && metric->nr_samples ? metric->median : -1;
}

static int compare_medians(const void *a, const void *b, void *name)
{
	const struct upmc_benchmark *x = *(const struct upmc_benchmark *const *)a;
	const struct upmc_benchmark *y = *(const struct upmc_benchmark *const *)b;
	double left = median_of(x, name), right = median_of(y, name);

	return (left < right) - (left > right) ?: strcmp(x->name, y->name);
}

struct benchmark_list list_benchmarks(const struct result_file *file, const struct view *view)
{
	struct benchmark_list list = { 0 };
	size_t size = sizeof(const struct upmc_benchmark *);

	for (const struct upmc_benchmark *item = file->result->benchmarks; item;
	     item = item->next) {
		list.items = grow(list.items, list.nr, size);
		list.items[list.nr++] = item;
	}
	if (view->sort && list.nr)
		qsort_r(list.items, list.nr, size, compare_medians, (void *)view->sort);
	return list;
}

static void output_charts(const struct benchmark_list *list, const char *name)
{
	struct upmc_table table = { 0 };
	double greatest = 0;

	for (size_t i = 0; i < list->nr; i++)
		greatest = fmax(greatest, median_of(list->items[i], name));
	upmc_table_column(&table, UPMC_COLUMN_TEXT, "BENCHMARK");
	upmc_table_column(&table, UPMC_COLUMN_TEXT, "MEDIAN %s", name);
	upmc_table_column(&table, UPMC_COLUMN_FIGURE, "FROM");
	upmc_table_column(&table, UPMC_COLUMN_TEXT, "HISTOGRAM");
	upmc_table_column(&table, UPMC_COLUMN_FIGURE, "TO");
	for (size_t i = 0; i < list->nr; i++) {
		const struct upmc_metric *metric = upmc_metric_find(list->items[i], name);

		if (!metric || !metric->nr_samples)
			continue;
		upmc_table_cell(&table, "%s", list->items[i]->name);
		add_bar(&table, greatest > 0 ? metric->median / greatest : 0);
		upmc_table_figure(&table, metric->min);
		add_histogram(&table, metric->sorted, metric->nr_samples);
		upmc_table_figure(&table, metric->max);
	}
	output_gap();
	output_table(&table);
}

struct baseline_column {
	struct upmc_extra_column column;
	const char *baseline;
	const struct upmc_result *result;
};

static void add_relative(const struct upmc_extra_column *column, struct upmc_table *table,
			 const struct upmc_benchmark *benchmark, const struct upmc_metric *metric)
{
	const struct baseline_column *own = (const struct baseline_column *)column;
	double ratio = relative_to(own->baseline, own->result, benchmark, metric);

	upmc_table_cell(table, isnan(ratio) ? "-" : "%.*fx", ratio < 0.1 ? 4 : 2, ratio);
}

void output_benchmarks(const struct result_file *file, const struct view *view)
{
	const struct baseline_column relative = { { "VS BASELINE", add_relative },
						  view->baseline,
						  file->result };
	struct benchmark_list list = list_benchmarks(file, view);
	const struct upmc_benchmark *first = file->result->benchmarks;
	const char *metric = upmc_metric_find(first, "cycles") ? "cycles" : UPMC_TIME;
	struct upmc_table table = { 0 };

	if (view->sort && upmc_metric_find(first, view->sort))
		metric = view->sort;
	upmc_tabulate_benchmarks(&table, list.items, list.nr,
				 view->baseline ? &relative.column : NULL);
	output_gap();
	output_table(&table);
	if (output_has_charts())
		draw_benchmarks(&list, metric);
	else if (view->bars)
		output_charts(&list, metric);
	free(list.items);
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
