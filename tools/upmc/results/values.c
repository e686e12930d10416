// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <math.h>
#include <string.h>

#include "util.h"
#include "results/derived.h"
#include "results/profile.h"
#include "results/values.h"

/* How far the subtracted overhead may be off, as a share of it, where the samples vary. */
#define OVERHEAD_MARGIN 0.05
/* Fewer samples or calls than this do not show how a count varies. */
#define LEAST_SAMPLES 3
/* Margins matter only where runs are few, so those of further runs are not kept. */
#define MAX_MARGINS 32
#define NOT_COUNTED "the event was not counted"

struct gathering {
	struct values values;
	double margins[MAX_MARGINS]; /* of each value; INFINITY where it is not known */
};

static void add(struct gathering *all, double value, double margin)
{
	size_t nr = all->values.nr;

	if (isnan(value))
		return;
	if (value != 0)
		all->values.any_count = true;
	if (nr < MAX_MARGINS)
		all->margins[nr] = margin;
	all->values.sorted = grow(all->values.sorted, nr, sizeof(value));
	all->values.sorted[all->values.nr++] = value;
}

/*
 * The values this many places from either end bound the median with about 95% confidence,
 * whatever their distribution: the number of values below it is binomial.
 */
static size_t confidence_rank(size_t n)
{
	double rank = floor(((double)n - 1.96 * sqrt((double)n)) / 2);

	return rank > 1 ? (size_t)rank - 1 : 0;
}

/*
 * How far one run's median may be off. Its samples share the machine's state of the moment, so
 * however many they are, this is never less than half their spread.
 */
static double margin_of_series(const struct upmc_benchmark *benchmark,
			       const struct upmc_metric *series)
{
	size_t rank = confidence_rank(series->nr_samples);
	double width;

	if (series->nr_samples < LEAST_SAMPLES)
		return INFINITY;
	width = series->sorted[series->nr_samples - 1 - rank] - series->sorted[rank];
	if (series->spread > 0)
		return fmax(width, series->spread) / 2 +
		       OVERHEAD_MARGIN * (double)series->overhead / (double)benchmark->batch;
	return width / 2;
}

/* A ratio has no formula to tell its events by, so any event but time may be one of them. */
static bool may_use(const struct upmc_derived *derived, const char *quantity)
{
	if (derived->formula)
		return strcasestr(derived->formula, quantity);
	return strcmp(quantity, UPMC_TIME) != 0;
}

/* A derived value is exact if none of its events varies. Otherwise its margin is not known. */
static double margin_of_derived(const struct upmc_benchmark *benchmark,
				const struct upmc_derived *derived)
{
	for (const struct upmc_metric *series = benchmark->metrics; series; series = series->next) {
		if (!may_use(derived, series->name))
			continue;
		if (series->nr_samples < LEAST_SAMPLES || series->spread > 0)
			return INFINITY;
	}
	return 0;
}

/* The overhead counts too: it shows that the event works, where the body never causes it. */
static bool has_any_count(const struct upmc_metric *series)
{
	for (size_t i = 0; i < series->nr_samples; i++)
		if (series->counts[i])
			return true;
	return series->overhead;
}

static bool each_has_a_count(const struct upmc_benchmark *benchmark,
			     const struct upmc_derived *derived)
{
	for (const struct upmc_metric *series = benchmark->metrics; series; series = series->next)
		if (may_use(derived, series->name) && !has_any_count(series))
			return false;
	return true;
}

/* The series of one pass over a command, and time, which goes with each. */
struct pass {
	const struct upmc_metric *series[MAX_QUANTITIES];
	const char *names[MAX_QUANTITIES];
	size_t nr;
};

#define ALL_PASSES UINT64_MAX

/* A series that lacks some runs is left out, since nothing tells which those are. */
static void take_pass(struct pass *pass, const struct upmc_benchmark *command, uint64_t number)
{
	const struct upmc_metric *time = command->metrics;

	pass->nr = 0;
	for (const struct upmc_metric *series = time; series; series = series->next) {
		if (series->nr_samples != time->nr_samples)
			continue;
		if (number != ALL_PASSES && series->pass != number && series != time)
			continue;
		pass->series[pass->nr] = series;
		pass->names[pass->nr++] = series->name;
	}
}

static double value_in_run(const struct upmc_benchmark *command, const struct pass *pass,
			   size_t run, const char *name)
{
	double counts[MAX_QUANTITIES], value = NAN;
	const struct upmc_derived *derived;
	struct derived_list list;

	for (size_t i = 0; i < pass->nr; i++)
		counts[i] = (double)pass->series[i]->counts[run];
	list = derive_counts(command->formulas, pass->names, counts, pass->nr);
	derived = find_derived(&list, name);
	if (derived)
		value = derived->value;
	free(list.items);
	return value;
}

/* Each run of a command has a value of its own. Its events come from one pass if they can. */
static void add_derived_runs(struct gathering *all, const struct upmc_benchmark *command,
			     const char *name)
{
	const struct upmc_metric *series;
	struct pass pass;

	if (!command->metrics->nr_samples)
		return;
	for (series = command->metrics; series; series = series->next) {
		take_pass(&pass, command, series->pass);
		if (!isnan(value_in_run(command, &pass, 0, name)))
			break;
	}
	if (!series)
		take_pass(&pass, command, ALL_PASSES);
	for (size_t run = 0; run < command->metrics->nr_samples; run++)
		add(all, value_in_run(command, &pass, run, name), INFINITY);
}

static void add_derived(struct gathering *all, const struct upmc_benchmark *benchmark,
			const char *name)
{
	struct derived_list list = derive_benchmark(benchmark);
	const struct upmc_derived *derived = find_derived(&list, name);

	if (!derived)
		all->values.problem = NOT_COUNTED;
	else if (benchmark->flags & UPMC_BENCHMARK_RUNS)
		add_derived_runs(all, benchmark, name);
	else
		add(all, derived->value, margin_of_derived(benchmark, derived));
	if (derived && each_has_a_count(benchmark, derived))
		all->values.any_count = true;
	free(list.items);
}

static void add_benchmark(struct gathering *all, const struct upmc_benchmark *benchmark,
			  const char *name)
{
	const struct upmc_metric *series = upmc_metric_find(benchmark, name);

	if (!series) {
		add_derived(all, benchmark, name);
		return;
	}
	if (has_any_count(series))
		all->values.any_count = true;
	if (benchmark->flags & UPMC_BENCHMARK_RUNS) {
		for (size_t i = 0; i < series->nr_samples; i++)
			add(all, series->sorted[i], INFINITY);
	} else if (series->nr_samples) {
		add(all, series->median, margin_of_series(benchmark, series));
		if (!isnan(upmc_metric_bound(benchmark, series)))
			all->values.nr_bounds++;
	}
}

static double margin_of_total(const struct branch *branch, const struct sums *sums)
{
	if (branch->calls >= LEAST_SAMPLES && sums->min == sums->max)
		return 0;
	return INFINITY;
}

/* A whole run has all the samples, and a benchmark only those that fall between the runner's own work. */
static void add_sampled(struct gathering *all, const struct record *record, double total)
{
	double whole = total, calls = (double)record->branch->calls;

	if (profiles_benchmarks(record->tree->file))
		whole = INFINITY;
	add(all, total / calls, sampling_error(period_of(record->tree), total, whole) / calls);
}

static void add_region(struct gathering *all, const struct record *record, const char *name)
{
	int position = tree_quantity(record->tree, name);
	const struct upmc_derived *derived;
	struct derived_list list;

	if (position >= 0) {
		const struct sums *sums = &record->branch->sums[position];

		if (is_profile(record->tree))
			add_sampled(all, record, (double)sums->total);
		else
			add(all, (double)sums->total, margin_of_total(record->branch, sums));
		return;
	}
	list = derive_branch(record->tree, record->branch);
	derived = find_derived(&list, name);
	if (derived)
		add(all, derived->value, INFINITY);
	else
		all->values.problem = NOT_COUNTED;
	free(list.items);
}

/* upmc_percentile() cannot do this, since it interpolates and some margins are infinite. */
static double median_margin(double *margins, size_t nr)
{
	if (nr > MAX_MARGINS)
		nr = MAX_MARGINS;
	upmc_sort(margins, nr);
	if (isinf(margins[nr / 2]))
		return NAN;
	return (margins[(nr - 1) / 2] + margins[nr / 2]) / 2;
}

struct values values_of(const struct records *records, const char *name)
{
	struct gathering all = { .values.margin = NAN };
	struct values *values = &all.values;

	for (size_t i = 0; i < records->nr; i++) {
		if (records->items[i].benchmark)
			add_benchmark(&all, records->items[i].benchmark, name);
		else
			add_region(&all, &records->items[i], name);
	}
	if (!values->nr) {
		values->problem = values->problem ?: "no valid samples";
		return *values;
	}
	upmc_sort(values->sorted, values->nr);
	if (values->nr > 1 && values->sorted[0] == values->sorted[values->nr - 1])
		values->margin = 0;
	else
		values->margin = median_margin(all.margins, values->nr);
	return *values;
}

const char *find_quantity(const struct records *records, const char *name)
{
	const struct record *first = records->items;
	const struct upmc_metric *series;
	int position;

	if (!records->nr)
		return NULL;
	if (first->benchmark) {
		series = upmc_metric_find(first->benchmark, name);
		return series ? series->name : NULL;
	}
	position = tree_quantity(first->tree, name);
	return position < 0 ? NULL : first->tree->quantities[position];
}
