// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The benchmarks of one file, for people. */
#include <string.h>

#include <upmc/bench.h>

#include "../../lib/text/number.h"
#include "chart.h"
#include "command.h"
#include "report.h"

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

/* A few outliers would squeeze all the other samples into one bin, so they are only counted. */
static void add_distribution(struct upmc_table *table, const struct upmc_metric *metric)
{
	double fence = metric->p90 + 3 * metric->spread;
	size_t n = metric->nr_samples;

	while (n > 1 && metric->sorted[n - 1] > fence)
		n--;
	upmc_table_figure(table, metric->min);
	add_histogram(table, metric->sorted, n);
	upmc_table_figure(table, metric->sorted[n - 1]);
	upmc_table_cell(table, "%zu", metric->nr_samples - n);
}

static void print_charts(const struct benchmark_list *list, const char *name)
{
	struct upmc_table table = { 0 };
	double greatest = 0;

	for (size_t i = 0; i < list->nr; i++)
		greatest = fmax(greatest, median_of(list->items[i], name));
	upmc_table_column(&table, UPMC_COLUMN_TEXT, "BENCHMARK");
	upmc_table_column(&table, UPMC_COLUMN_TEXT, "MEDIAN %s", name);
	upmc_table_column(&table, UPMC_COLUMN_NUMBER, "FROM");
	upmc_table_column(&table, UPMC_COLUMN_TEXT, "HISTOGRAM");
	upmc_table_column(&table, UPMC_COLUMN_NUMBER, "TO");
	upmc_table_column(&table, UPMC_COLUMN_NUMBER, "BEYOND");
	for (size_t i = 0; i < list->nr; i++) {
		const struct upmc_metric *metric = upmc_metric_find(list->items[i], name);

		if (!metric || !metric->nr_samples)
			continue;
		upmc_table_cell(&table, "%s", list->items[i]->name);
		add_bar(&table, greatest > 0 ? metric->median / greatest : 0);
		add_distribution(&table, metric);
	}
	putchar('\n');
	print_table(&table);
	upmc_table_free(&table);
}

void print_benchmarks(const struct result_file *file, const struct view *view)
{
	struct benchmark_list list = list_benchmarks(file, view);
	const struct upmc_benchmark *first = file->result->benchmarks;

	putchar('\n');
	if (upmc_bench_print(stdout, list.items, list.nr))
		must(NULL);
	if (view->bars && view->sort && upmc_metric_find(first, view->sort))
		print_charts(&list, view->sort);
	else if (view->bars)
		print_charts(&list, upmc_metric_find(first, "cycles") ? "cycles" : UPMC_TIME);
	free(list.items);
}
