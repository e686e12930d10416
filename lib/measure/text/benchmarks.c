// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <inttypes.h>
#include <string.h>

#include "text/benchmarks.h"
#include "text/number.h"

#define LEAST_UNCOUNTED_PERCENT 5

bool upmc_is_worth_showing(const struct upmc_derived *derived)
{
	return derived->formula || !isnan(derived->value);
}

double upmc_spread_percent(const struct upmc_metric *series)
{
	if (series->median <= 0)
		return NAN;
	return 100 * series->spread / series->median;
}

double upmc_median_per_unit(const struct upmc_benchmark *benchmark,
			    const struct upmc_metric *series)
{
	if (!benchmark->work || !series->nr_samples)
		return NAN;
	return series->median / (double)benchmark->work;
}

double upmc_uncounted_percent(const struct upmc_benchmark *benchmark)
{
	double other = (double)benchmark->other_cpu_ns;
	double percent = 100 * other / (other + (double)benchmark->cpu_ns);

	if (benchmark->flags & UPMC_BENCHMARK_PROCESS)
		return 0;
	return percent >= LEAST_UNCOUNTED_PERCENT ? percent : 0;
}

/* The columns that every such table has, between the two names and the optional ones. */
static const char *const figures[] = { "MEDIAN", "MIN", "P90", "P99", "P99.9", "SPREAD", NULL };

void upmc_add_benchmark_columns(const struct upmc_benchmark_table *out)
{
	upmc_table_column(out->table, UPMC_COLUMN_TEXT, "BENCHMARK");
	upmc_table_column(out->table, UPMC_COLUMN_TEXT, "PER CALL");
	for (const char *const *heading = figures; *heading; heading++)
		upmc_table_column(out->table, UPMC_COLUMN_FIGURE, "%s", *heading);
	if (out->per_unit)
		upmc_table_column(out->table, UPMC_COLUMN_FIGURE, "PER UNIT");
	if (out->relative)
		upmc_table_column(out->table, UPMC_COLUMN_FIGURE, "VS BASELINE");
	upmc_table_column(out->table, UPMC_COLUMN_TEXT, "SAMPLES");
}

static void add_blank(struct upmc_table *table)
{
	upmc_table_cell(table, "%s", "");
}

static void add_figures(struct upmc_table *table, const struct upmc_metric *series)
{
	const double values[] = { series->median, series->min, series->p90, series->p99,
				  series->p999 };

	for (size_t i = 0; i < sizeof(values) / sizeof(*values); i++)
		upmc_table_figure(table, series->nr_samples ? values[i] : NAN);
	upmc_table_percent(table, upmc_spread_percent(series));
}

static void add_per_unit(struct upmc_table *table, double value, const char *unit)
{
	if (isnan(value))
		add_blank(table);
	else
		upmc_table_cell(table, "%.*f/%s", upmc_decimals(value), value, unit);
}

static void add_relative(struct upmc_table *table, double ratio)
{
	if (isnan(ratio))
		upmc_table_cell(table, "-");
	else
		upmc_table_cell(table, "%.*fx", ratio < 0.1 ? 4 : 2, ratio);
}

static void add_samples(struct upmc_table *table, const struct upmc_benchmark *benchmark,
			const struct upmc_metric *series)
{
	char switched[40] = "", lost[40] = "", elsewhere[48] = "", batch[32];

	if (series->nr_switched)
		snprintf(switched, sizeof(switched), ", %zu switched", series->nr_switched);
	if (series->lost)
		snprintf(lost, sizeof(lost), ", %" PRIu64 " lost", series->lost);
	if (series == benchmark->metrics && upmc_uncounted_percent(benchmark))
		snprintf(elsewhere, sizeof(elsewhere), ", %.0f%% of the work in other threads",
			 upmc_uncounted_percent(benchmark));
	if (benchmark->flags & UPMC_BENCHMARK_RUNS)
		snprintf(batch, sizeof(batch), "run%s", series->nr_samples == 1 ? "" : "s");
	else
		snprintf(batch, sizeof(batch), "x %" PRIu64, benchmark->batch);
	upmc_table_cell(table, "%zu %s%s%s%s", series->nr_samples, batch, switched, lost,
			elsewhere);
}

void upmc_add_series_rows(const struct upmc_benchmark_table *out,
			  const struct upmc_benchmark *benchmark, const double *relative)
{
	const struct upmc_metric *previous = NULL;
	struct upmc_table *table = out->table;

	for (const struct upmc_metric *series = benchmark->metrics; series; series = series->next) {
		bool is_time = !strcmp(series->name, UPMC_TIME);

		upmc_table_cell(table, "%s", previous ? "" : benchmark->name);
		upmc_table_cell(table, "%s%s", series->name, is_time ? " (ns)" : "");
		add_figures(table, series);
		if (out->per_unit)
			add_per_unit(table, upmc_median_per_unit(benchmark, series),
				     benchmark->unit);
		if (out->relative)
			add_relative(table, *relative++);
		/* The series of one pass have the same samples. */
		if (previous && previous->pass == series->pass)
			add_blank(table);
		else
			add_samples(table, benchmark, series);
		previous = series;
	}
}

/* The value goes under MEDIAN, and a remark under SAMPLES. */
void upmc_add_derived_row(const struct upmc_benchmark_table *out,
			  const struct upmc_derived *derived)
{
	struct upmc_table *table = out->table;

	if (!upmc_is_worth_showing(derived))
		return;
	add_blank(table);
	upmc_table_cell(table, "%s", derived->name);
	upmc_table_derived(table, derived->value);
	for (const char *const *heading = figures + 1; *heading; heading++)
		add_blank(table);
	if (out->per_unit)
		add_blank(table);
	if (out->relative)
		add_blank(table);
	upmc_table_cell(table, "%s", derived->split ? "from several passes" : "");
}
