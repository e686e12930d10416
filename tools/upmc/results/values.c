// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The value of time, an event or a metric in each run of a subject. */
#include <math.h>
#include <string.h>

#include "util.h"
#include "results/derived.h"
#include "results/subjects.h"

/* How far the subtracted overhead may be off, as a share of it, where the samples vary. */
#define OVERHEAD_MARGIN 0.05
#define NOT_COUNTED "the event was not counted"

struct gathering {
	struct values values;
	double *margins; /* of each value; INFINITY where it is not known */
};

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
static double margin(const struct upmc_benchmark *run, const struct upmc_metric *series)
{
	size_t rank = confidence_rank(series->nr_samples);
	double width = series->sorted[series->nr_samples - 1 - rank] - series->sorted[rank];

	if (series->spread > 0)
		return fmax(width, series->spread) / 2 +
		       OVERHEAD_MARGIN * (double)series->overhead / (double)run->batch;
	return width / 2;
}

static void add(struct gathering *all, double value, double within)
{
	size_t nr = all->values.nr;

	if (isnan(value))
		return;
	all->values.sorted = grow(all->values.sorted, nr, sizeof(value));
	all->margins = grow(all->margins, nr, sizeof(within));
	all->values.sorted[nr] = value;
	all->margins[all->values.nr++] = isnan(within) ? INFINITY : within;
}

/* What a program retires is the same in each run. Nothing tells how far one run's other counts are off. */
static double margin_by_name(const char *name)
{
	static const char *const exact[] = { "instructions", "branches", "branch-instructions",
					     "inst_retired", "br_retired" };

	for (size_t i = 0; i < ARRAY_SIZE(exact); i++)
		if (strcspn(name, ":") == strlen(exact[i]) &&
		    !strncasecmp(name, exact[i], strlen(exact[i])))
			return 0;
	return NAN;
}

static bool varies(const struct upmc_benchmark *run, const struct upmc_metric *series)
{
	if (run->flags & UPMC_BENCHMARK_RUNS)
		return isnan(margin_by_name(series->name));
	return series->spread > 0;
}

/* A derived value is exact if none of its events varies. Otherwise its margin is not known. */
static double margin_of_derived(const struct upmc_benchmark *run,
				const struct upmc_derived *derived)
{
	for (const struct upmc_metric *series = run->metrics; series; series = series->next) {
		if (derived->formula && !strcasestr(derived->formula, series->name))
			continue;
		if (varies(run, series))
			return NAN;
	}
	return 0;
}

static void add_derived(struct gathering *all, const struct upmc_benchmark *run, const char *name)
{
	struct derived_list list = derive_benchmark(run);
	const struct upmc_derived *derived = find_derived(&list, name);

	if (derived)
		add(all, derived->value, margin_of_derived(run, derived));
	else
		all->values.problem = NOT_COUNTED;
	free(list.items);
}

static void add_benchmark(struct gathering *all, const struct upmc_benchmark *run, const char *name)
{
	const struct upmc_metric *series = upmc_metric_find(run, name);

	if (!series) {
		add_derived(all, run, name);
	} else if (run->flags & UPMC_BENCHMARK_RUNS) {
		for (size_t i = 0; i < series->nr_samples; i++)
			add(all, series->sorted[i], margin_by_name(name));
	} else if (series->nr_samples) {
		add(all, series->median, margin(run, series));
		if (!isnan(upmc_metric_bound(run, series)))
			all->values.nr_bounds++;
	}
}

/* Returns false if the region has nothing of that name. */
static bool region_value(const struct run *run, const char *name, double *value)
{
	int position = tree_quantity(run->tree, name);
	const struct upmc_derived *derived;
	struct derived_list list;
	bool found = false;

	if (position >= 0) {
		*value = (double)run->branch->sums[position].total;
		return true;
	}
	list = derive_branch(run->tree, run->branch);
	derived = find_derived(&list, name);
	if (derived) {
		*value = derived->value;
		found = true;
	}
	free(list.items);
	return found;
}

static void add_region(struct gathering *all, const struct run *run, const char *name)
{
	double value;

	if (!region_value(run, name, &value)) {
		all->values.problem = NOT_COUNTED;
		return;
	}
	/* A total that lacks some calls would pass for a gain. */
	if (run->branch->calls && !run->branch->lost)
		add(all, value, margin_by_name(name));
}

/* upmc_percentile() cannot do this, since it interpolates and some margins are infinite. */
static double median_margin(double *margins, size_t nr)
{
	upmc_sort(margins, nr);
	if (isinf(margins[nr / 2]))
		return NAN;
	return (margins[(nr - 1) / 2] + margins[nr / 2]) / 2;
}

struct values subject_values(const struct subject *subject, enum side side, const char *name)
{
	struct gathering all = { .values.margin = NAN };
	struct values *values = &all.values;

	for (size_t i = 0; i < subject->nr_runs[side]; i++) {
		const struct run *run = &subject->runs[side][i];

		if (run->benchmark)
			add_benchmark(&all, run->benchmark, name);
		else
			add_region(&all, run, name);
	}
	if (values->nr) {
		upmc_sort(values->sorted, values->nr);
		values->margin = median_margin(all.margins, values->nr);
	} else if (!values->problem) {
		values->problem = "no valid samples";
	}
	free(all.margins);
	return *values;
}
