// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The table of benchmarks that a benchmark program and "upmc report" print. */
#include <inttypes.h>
#include <string.h>

#include <upmc/bench.h>

#include "base/error.h"
#include "base/macros.h"
#include "result/derived.h"
#include "result/render.h"
#include "text/number.h"

struct layout {
	struct upmc_table *table;
	bool per_unit;
	const struct upmc_extra_column *extra;
};

double upmc_uncounted_percent(const struct upmc_benchmark *benchmark)
{
	double other = (double)benchmark->other_cpu_ns,
	       percent = 100 * other / (other + (double)benchmark->cpu_ns);

	return !(benchmark->flags & UPMC_BENCHMARK_PROCESS) && percent >= 5 ? percent : 0;
}

static void pad_row(struct layout *layout, int cells)
{
	while (cells--)
		upmc_table_cell(layout->table, "%s", "");
}

static void add_samples(struct upmc_table *table, const struct upmc_benchmark *benchmark,
			const struct upmc_metric *metric)
{
	char switched[40] = "", lost[40] = "", elsewhere[48] = "", batch[32];

	if (metric->nr_switched)
		snprintf(switched, sizeof(switched), ", %zu switched", metric->nr_switched);
	if (metric->lost)
		snprintf(lost, sizeof(lost), ", %" PRIu64 " lost", metric->lost);
	if (metric == benchmark->metrics && upmc_uncounted_percent(benchmark))
		snprintf(elsewhere, sizeof(elsewhere), ", %.0f%% of the work in other threads",
			 upmc_uncounted_percent(benchmark));
	if (benchmark->flags & UPMC_BENCHMARK_RUNS)
		snprintf(batch, sizeof(batch), "run%s", metric->nr_samples == 1 ? "" : "s");
	else
		snprintf(batch, sizeof(batch), "x %" PRIu64, benchmark->batch);
	upmc_table_cell(table, "%zu %s%s%s%s", metric->nr_samples, batch, switched, lost,
			elsewhere);
}

static void add_metric(struct layout *layout, const struct upmc_benchmark *benchmark,
		       const struct upmc_metric *metric, bool new_pass)
{
	const double figures[] = { metric->median, metric->min, metric->p90, metric->p99,
				   metric->p999 };
	struct upmc_table *table = layout->table;

	upmc_table_cell(table, "%s", metric == benchmark->metrics ? benchmark->name : "");
	upmc_table_cell(table, "%s%s", metric->name,
			strcmp(metric->name, UPMC_TIME) ? "" : " (ns)");
	for (size_t i = 0; i < ARRAY_SIZE(figures); i++)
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
	if (layout->extra)
		layout->extra->add_cell(layout->extra, table, benchmark, metric);
	if (new_pass)
		add_samples(table, benchmark, metric);
	else
		pad_row(layout, 1);
}

static void add_benchmark(struct layout *layout, const struct upmc_benchmark *benchmark)
{
	const struct upmc_metric *metric, *previous = NULL;
	struct upmc_derived derived = { 0 };

	for (metric = benchmark->metrics; metric; previous = metric, metric = metric->next)
		add_metric(layout, benchmark, metric, !previous || previous->pass != metric->pass);
	while (upmc_derive_benchmark(&derived, benchmark)) {
		if (!derived.asked && isnan(derived.value))
			continue;
		pad_row(layout, 1);
		upmc_table_cell(layout->table, "%s", derived.name);
		upmc_table_derived(layout->table, derived.value);
		pad_row(layout, 5 + layout->per_unit + !!layout->extra);
		upmc_table_cell(layout->table, "%s", derived.split ? "from several passes" : "");
	}
}

void upmc_tabulate_benchmarks(struct upmc_table *table,
			      const struct upmc_benchmark *const *benchmarks, size_t n,
			      const struct upmc_extra_column *extra)
{
	static const char *const figures[] = { "MEDIAN", "MIN", "P90", "P99", "P99.9", "SPREAD" };
	struct layout layout = { .table = table, .extra = extra };

	for (size_t i = 0; i < n; i++)
		layout.per_unit |= benchmarks[i]->work != 0;
	upmc_table_column(table, UPMC_COLUMN_TEXT, "BENCHMARK");
	upmc_table_column(table, UPMC_COLUMN_TEXT, "PER CALL");
	for (size_t i = 0; i < ARRAY_SIZE(figures); i++)
		upmc_table_column(table, UPMC_COLUMN_FIGURE, "%s", figures[i]);
	if (layout.per_unit)
		upmc_table_column(table, UPMC_COLUMN_FIGURE, "PER UNIT");
	if (extra)
		upmc_table_column(table, UPMC_COLUMN_FIGURE, "%s", extra->heading);
	upmc_table_column(table, UPMC_COLUMN_TEXT, "SAMPLES");
	for (size_t i = 0; i < n; i++)
		add_benchmark(&layout, benchmarks[i]);
}

int upmc_stream_benchmark(struct upmc_table *table, FILE *file,
			  const struct upmc_benchmark *benchmark)
{
	/* Room for usual names and figures, so that the headings seldom have to be repeated. */
	static const size_t widths[] = { 20, 14, 11, 11, 11, 11, 11, 6 };
	struct layout layout = { .table = table, .per_unit = benchmark->work };
	struct upmc_table next = { 0 };
	bool same;

	upmc_tabulate_benchmarks(&next, &benchmark, 1, NULL);
	same = !next.failed && next.nr_columns <= table->nr_columns;
	for (size_t i = 0; !next.failed && i < ARRAY_SIZE(widths); i++) {
		next.columns[i].width = table->nr_columns ? table->columns[i].width : widths[i];
		next.columns[i].tail = table->nr_columns ? table->columns[i].tail :
				       i > 1		 ? strlen(".00") :
							   0;
	}
	upmc_table_measure(&next);
	for (size_t i = 0; same && i + 1 < next.nr_columns; i++)
		same = next.columns[i].width <= table->columns[i].width &&
		       next.columns[i].tail <= table->columns[i].tail;

	if (same) {
		upmc_table_free(&next);
		layout.per_unit = table->nr_columns > ARRAY_SIZE(widths) + 1;
		add_benchmark(&layout, benchmark);
	} else {
		fputs(table->nr_columns ? "\n" : "", file);
		upmc_table_free(table);
		*table = next;
	}
	if (upmc_table_print(table, file))
		return upmc_no_memory();
	return 0;
}

int upmc_bench_print(FILE *file, const struct upmc_benchmark *const *benchmarks, size_t n)
{
	struct upmc_table table = { 0 };
	int err;

	upmc_tabulate_benchmarks(&table, benchmarks, n, NULL);
	err = upmc_table_print(&table, file);
	upmc_table_free(&table);
	if (err)
		return upmc_no_memory();
	return 0;
}
