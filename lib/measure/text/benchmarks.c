// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <inttypes.h>
#include <string.h>

#include "text/benchmarks.h"
#include "text/number.h"

#define LEAST_UNCOUNTED_PERCENT 5
/* The table says so if the runner's own cost may put a median off by more than this. */
#define NOTABLE_ERROR_PERCENT 10

/* A percentile is shown only if ten samples lie beyond it. */
static const struct upmc_tail {
	double percent;
	size_t least_samples;
} tails[] = { { 90, 100 }, { 99, 1000 }, { 99.9, 10000 } };

#define NR_TAILS (sizeof(tails) / sizeof(*tails))

const char *upmc_derived_remark(const struct upmc_derived *derived)
{
	if (derived->split && derived->with_loop)
		return "from several passes, and with the loop";
	if (derived->split)
		return "from several passes";
	if (derived->with_loop)
		return "with the loop";
	return NULL;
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

/* The loop may make up all of a median that is within twice its own cost. */
double upmc_upper_bound(const struct upmc_benchmark *benchmark, const struct upmc_metric *series)
{
	double loop = (double)series->loop / (double)benchmark->batch;
	double doubt = (double)series->doubt / (double)benchmark->batch;

	if (!series->overlaps || !series->nr_samples)
		return NAN;
	if (series->median >= 2 * loop + doubt)
		return NAN;
	return series->median + doubt;
}

double upmc_uncounted_percent(const struct upmc_benchmark *benchmark)
{
	double other = (double)benchmark->other_cpu_ns;
	double percent = 100 * other / (other + (double)benchmark->cpu_ns);

	if (benchmark->flags & UPMC_BENCHMARK_PROCESS)
		return 0;
	return percent >= LEAST_UNCOUNTED_PERCENT ? percent : 0;
}

static void make_room(struct upmc_benchmark_table *out, const struct upmc_benchmark *benchmark)
{
	if (benchmark->work)
		out->per_unit = true;
	if (!benchmark->metrics)
		return;
	for (const struct upmc_tail *tail = out->tail ?: tails; tail < tails + NR_TAILS; tail++)
		if (benchmark->metrics->nr_samples >= tail->least_samples)
			out->tail = tail;
}

void upmc_add_benchmark_columns(struct upmc_benchmark_table *out,
				const struct upmc_benchmark *const *benchmarks, size_t n)
{
	static const char *const figures[] = { "MEDIAN", "MIN", "Q1", "Q3", NULL };
	struct upmc_table *table = &out->table;

	for (size_t i = 0; i < n; i++)
		make_room(out, benchmarks[i]);
	upmc_table_column(table, UPMC_COLUMN_TEXT, "BENCHMARK");
	upmc_table_column(table, UPMC_COLUMN_TEXT, "PER CALL");
	for (const char *const *heading = figures; *heading; heading++)
		upmc_table_column(table, UPMC_COLUMN_FIGURE, "%s", *heading);
	if (out->tail)
		upmc_table_column(table, UPMC_COLUMN_FIGURE, "P%g", out->tail->percent);
	upmc_table_column(table, UPMC_COLUMN_FIGURE, "MAX");
	upmc_table_column(table, UPMC_COLUMN_NUMBER, "SPREAD");
	if (out->per_unit)
		upmc_table_column(table, UPMC_COLUMN_FIGURE, "PER UNIT");
	if (out->relative)
		upmc_table_column(table, UPMC_COLUMN_FIGURE, "VS BASELINE");
	upmc_table_column(table, UPMC_COLUMN_TEXT, "SAMPLES");
}

struct upmc_unit upmc_unit_of_series(const struct upmc_metric *series)
{
	return upmc_unit_for(series->name, series->median);
}

void upmc_add_series_name(struct upmc_table *table, const struct upmc_metric *series,
			  struct upmc_unit unit)
{
	if (*unit.name)
		upmc_table_cell(table, "%s (%s)", series->name, unit.name);
	else if (!strcmp(series->name, "max-rss"))
		upmc_table_cell(table, "%s (bytes)", series->name);
	else
		upmc_table_cell(table, "%s", series->name);
}

/* Gives a dash unless @series has @least samples. */
static void add_figure(struct upmc_table *table, const struct upmc_metric *series, double value,
		       size_t least)
{
	if (series->nr_samples < least)
		value = NAN;
	upmc_table_scaled(table, value, upmc_unit_of_series(series));
}

static double value_of_tail(const struct upmc_metric *series, const struct upmc_tail *tail)
{
	const double values[NR_TAILS] = { series->p90, series->p99, series->p999 };

	return values[tail - tails];
}

/* One sample has no quartiles, and would pass for a series that does not vary. */
static void add_figures(struct upmc_benchmark_table *out, const struct upmc_metric *series,
			double bound)
{
	struct upmc_unit unit = upmc_unit_of_series(series);
	struct upmc_table *table = &out->table;

	if (isnan(bound))
		add_figure(table, series, series->median, 1);
	else
		upmc_table_value(table, bound, UPMC_AT_MOST "%.*f", upmc_decimals_in(bound, unit),
				 bound / unit.size);
	add_figure(table, series, series->min, 1);
	add_figure(table, series, series->q1, 2);
	add_figure(table, series, series->q3, 2);
	if (out->tail)
		add_figure(table, series, value_of_tail(series, out->tail),
			   out->tail->least_samples);
	add_figure(table, series, series->max, 1);
	upmc_table_percent(table, series->nr_samples < 2 ? NAN : upmc_spread_percent(series));
}

/* This figure is far smaller than the others of its row, and so names a unit of its own. */
static void add_per_unit(struct upmc_table *table, const struct upmc_benchmark *benchmark,
			 const struct upmc_metric *series, double bound)
{
	double value = upmc_median_per_unit(benchmark, series);
	char amount[UPMC_FIGURE_SIZE];
	const char *sign = "";

	if (isnan(value)) {
		upmc_table_blank(table);
		return;
	}
	if (!isnan(bound)) {
		sign = UPMC_AT_MOST;
		value = bound / (double)benchmark->work;
	}
	upmc_format_amount(amount, value, upmc_unit_for(series->name, value));
	upmc_table_value(table, value, "%s%s/%s", sign, amount, benchmark->unit);
}

static void add_relative(struct upmc_table *table, double ratio)
{
	if (isnan(ratio))
		upmc_table_cell(table, "-");
	else
		upmc_table_cell(table, "%.*fx", ratio < 0.1 ? 4 : 2, ratio);
}

static void describe_samples(char *text, size_t size, const struct upmc_benchmark *benchmark,
			     const struct upmc_metric *series, bool first)
{
	char switched[40] = "", lost[40] = "", elsewhere[48] = "", batch[32];

	if (series->nr_switched)
		snprintf(switched, sizeof(switched), ", %zu switched", series->nr_switched);
	if (series->lost)
		snprintf(lost, sizeof(lost), ", %" PRIu64 " lost", series->lost);
	if (first && upmc_uncounted_percent(benchmark))
		snprintf(elsewhere, sizeof(elsewhere), ", %.0f%% of the work in other threads",
			 upmc_uncounted_percent(benchmark));
	if (benchmark->flags & UPMC_BENCHMARK_RUNS)
		snprintf(batch, sizeof(batch), "run%s", series->nr_samples == 1 ? "" : "s");
	else
		snprintf(batch, sizeof(batch), "x %" PRIu64, benchmark->batch);
	snprintf(text, size, "%zu %s%s%s%s", series->nr_samples, batch, switched, lost, elsewhere);
}

/* Only a benchmark's first row has its name. */
static void add_name(struct upmc_benchmark_table *out)
{
	const struct upmc_benchmark *benchmark = out->unnamed;

	if (!benchmark)
		upmc_table_blank(&out->table);
	else if (benchmark->flaw)
		upmc_table_cell(&out->table, "%s (not whole)", benchmark->name);
	else
		upmc_table_cell(&out->table, "%s", benchmark->name);
	out->unnamed = NULL;
}

/* @samples describes them, or is empty. */
static void add_remarks(struct upmc_table *table, const char *samples,
			const struct upmc_benchmark *benchmark, const struct upmc_metric *series,
			double bound)
{
	double error = ((double)series->loop + (double)series->doubt) / (double)benchmark->batch;
	struct upmc_unit unit = upmc_unit_of_series(series);
	const char *comma = *samples ? ", " : "";

	if (!isnan(bound))
		upmc_table_cell(table, "%s%supper bound", samples, comma);
	else if (series->overlaps && 100 * error > NOTABLE_ERROR_PERCENT * series->median)
		upmc_table_cell(table, "%s%sgive or take %.*f", samples, comma,
				upmc_decimals_in(error, unit), error / unit.size);
	else
		upmc_table_cell(table, "%s", samples);
}

/* @previous is the series in the row above, or NULL in the benchmark's first row. */
static void add_series_row(struct upmc_benchmark_table *out, const struct upmc_benchmark *benchmark,
			   const struct upmc_metric *series, const struct upmc_metric *previous,
			   double relative)
{
	double bound = upmc_upper_bound(benchmark, series);
	struct upmc_table *table = &out->table;
	char samples[192] = "";

	add_name(out);
	upmc_add_series_name(table, series, upmc_unit_of_series(series));
	add_figures(out, series, bound);
	if (out->per_unit)
		add_per_unit(table, benchmark, series, bound);
	if (out->relative)
		add_relative(table, relative);
	/* The series of one pass have the same samples. */
	if (!previous || previous->pass != series->pass)
		describe_samples(samples, sizeof(samples), benchmark, series, !previous);
	if (benchmark->flaw && !previous)
		upmc_table_cell(table, "%s: it %s", samples, benchmark->flaw);
	else
		add_remarks(table, samples, benchmark, series, bound);
}

void upmc_list_series(struct upmc_series_list *list, const struct upmc_benchmark *benchmark)
{
	const struct upmc_metric *series = benchmark->metrics;

	for (list->nr = 0; series && list->nr <= UPMC_MAX_EVENTS; series = series->next) {
		list->items[list->nr] = series;
		list->names[list->nr++] = series->name;
	}
}

void upmc_add_series_rows(struct upmc_benchmark_table *out, const struct upmc_benchmark *benchmark,
			  const double *relative)
{
	const struct upmc_metric *previous = NULL;
	size_t order[1 + UPMC_MAX_EVENTS], nr;
	struct upmc_series_list list;

	upmc_list_series(&list, benchmark);
	nr = upmc_order_quantities(order, &out->choice, list.names, list.nr);
	/* A flaw needs a row to be told in. */
	if (!nr && list.nr && benchmark->flaw)
		order[nr++] = 0;
	out->unnamed = benchmark;
	for (size_t i = 0; i < nr; i++) {
		const struct upmc_metric *series = list.items[order[i]];

		add_series_row(out, benchmark, series, previous,
			       relative ? relative[order[i]] : NAN);
		previous = series;
	}
}

/* The value goes under MEDIAN, the third column, and a remark in the last. */
void upmc_add_derived_row(struct upmc_benchmark_table *out, const struct upmc_derived *derived)
{
	struct upmc_table *table = &out->table;

	if (!upmc_shows_derived(&out->choice, derived))
		return;
	add_name(out);
	upmc_table_cell(table, "%s", derived->name);
	upmc_table_derived(table, derived->value);
	for (size_t column = 3; column + 1 < table->nr_columns; column++)
		upmc_table_blank(table);
	upmc_table_cell(table, "%s", upmc_derived_remark(derived) ?: derived->reason);
}
