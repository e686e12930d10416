// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The table of benchmarks that a benchmark program and "upmc report" print. */
#include <inttypes.h>
#include <string.h>

#include <upmc/bench.h>

#include "text/number.h"

struct layout {
	struct upmc_table table;
	bool per_unit;
};

static void pad_row(struct layout *layout, int cells)
{
	while (cells--)
		upmc_table_cell(&layout->table, "%s", "");
}

static void add_samples(struct upmc_table *table, const struct upmc_benchmark *benchmark,
			const struct upmc_metric *metric)
{
	char switched[40] = "", lost[40] = "";

	if (metric->nr_switched)
		snprintf(switched, sizeof(switched), ", %zu switched", metric->nr_switched);
	if (metric->lost)
		snprintf(lost, sizeof(lost), ", %" PRIu64 " lost", metric->lost);
	upmc_table_cell(table, "%zu x %" PRIu64 "%s%s", metric->nr_samples, benchmark->batch,
			switched, lost);
}

static void add_metric(struct layout *layout, const struct upmc_benchmark *benchmark,
		       const struct upmc_metric *metric, bool new_pass)
{
	const double figures[] = { metric->median, metric->min, metric->p90, metric->p99 };
	struct upmc_table *table = &layout->table;

	upmc_table_cell(table, "%s", metric == benchmark->metrics ? benchmark->name : "");
	upmc_table_cell(table, "%s%s", metric->name,
			strcmp(metric->name, UPMC_TIME) ? "" : " (ns)");
	for (size_t i = 0; i < sizeof(figures) / sizeof(*figures); i++)
		upmc_table_figure(table, metric->nr_samples ? figures[i] : NAN);
	if (metric->median > 0)
		upmc_table_cell(table, "%.1f%%", 100 * metric->spread / metric->median);
	else
		upmc_table_cell(table, "-");
	if (benchmark->work && metric->nr_samples) {
		double value = metric->median / (double)benchmark->work;

		upmc_table_cell(table, "%.*f/%s", upmc_decimals(value), value, benchmark->unit);
	} else {
		pad_row(layout, layout->per_unit);
	}
	if (new_pass)
		add_samples(table, benchmark, metric);
	else
		pad_row(layout, 1);
}

static void add_benchmark(struct layout *layout, const struct upmc_benchmark *benchmark)
{
	const struct upmc_metric *metric, *previous = NULL;
	const char *name;
	double ratio;

	for (metric = benchmark->metrics; metric; previous = metric, metric = metric->next)
		add_metric(layout, benchmark, metric, !previous || previous->pass != metric->pass);
	for (size_t i = 0; (name = upmc_benchmark_ratio(benchmark, i, &ratio)); i++) {
		if (isnan(ratio))
			continue;
		pad_row(layout, 1);
		upmc_table_cell(&layout->table, "%s", name);
		upmc_table_cell(&layout->table, "%.2f", ratio);
		pad_row(layout, 5 + layout->per_unit);
	}
}

int upmc_bench_print(FILE *file, const struct upmc_benchmark *const *benchmarks, size_t n)
{
	static const char *const figures[] = { "MEDIAN", "MIN", "P90", "P99", "SPREAD" };
	struct layout layout = { 0 };
	int err;

	for (size_t i = 0; i < n; i++)
		layout.per_unit |= benchmarks[i]->work != 0;
	upmc_table_column(&layout.table, UPMC_COLUMN_TEXT, "BENCHMARK");
	upmc_table_column(&layout.table, UPMC_COLUMN_TEXT, "PER CALL");
	for (size_t i = 0; i < sizeof(figures) / sizeof(*figures); i++)
		upmc_table_column(&layout.table, UPMC_COLUMN_NUMBER, "%s", figures[i]);
	if (layout.per_unit)
		upmc_table_column(&layout.table, UPMC_COLUMN_NUMBER, "PER UNIT");
	upmc_table_column(&layout.table, UPMC_COLUMN_TEXT, "SAMPLES");
	for (size_t i = 0; i < n; i++)
		add_benchmark(&layout, benchmarks[i]);
	err = upmc_table_print(&layout.table, file);
	upmc_table_free(&layout.table);
	return err;
}
