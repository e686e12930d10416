// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The value of a metric in each run of a subject. */
#include <math.h>
#include <string.h>

#include "command.h"
#include "results/subjects.h"

/* How far the subtracted overhead may be off, as a share of it, where a metric is not exact. */
#define OVERHEAD_MARGIN 0.05
#define NOT_COUNTED "the event was not counted"

struct gathering {
	struct values values;
	double *margins;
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
static double margin(const struct upmc_benchmark *run, const struct upmc_metric *metric)
{
	size_t rank = confidence_rank(metric->nr_samples);
	double width = metric->sorted[metric->nr_samples - 1 - rank] - metric->sorted[rank];

	if (metric->spread > 0)
		return fmax(width, metric->spread) / 2 +
		       OVERHEAD_MARGIN * (double)metric->overhead / (double)run->batch;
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

/* A formula is as sure as its events only if none of them varies. */
static void add_formula(struct gathering *all, const struct upmc_benchmark *run, const char *name)
{
	struct upmc_derived derived = { 0 };
	double within = 0;

	while (upmc_derive_benchmark(&derived, run) && strcasecmp(derived.name, name) != 0)
		continue;
	if (!derived.name) {
		all->values.problem = NOT_COUNTED;
		return;
	}
	for (const struct upmc_metric *metric = run->metrics; metric; metric = metric->next)
		if ((!derived.asked || strcasestr(derived.formula->value, metric->name)) &&
		    (run->flags & UPMC_BENCHMARK_RUNS ? isnan(margin_by_name(metric->name)) :
							metric->spread > 0))
			within = NAN;
	add(all, derived.value, within);
}

static void add_benchmark(struct gathering *all, const struct upmc_benchmark *run, const char *name)
{
	const struct upmc_metric *metric = upmc_metric_find(run, name);

	if (!metric)
		add_formula(all, run, name);
	else if (run->flags & UPMC_BENCHMARK_RUNS)
		for (size_t i = 0; i < metric->nr_samples; i++)
			add(all, metric->sorted[i], margin_by_name(name));
	else if (metric->nr_samples)
		add(all, metric->median, margin(run, metric));
}

/* A total that lacks some calls would pass for a gain. */
static void add_region(struct gathering *all, const struct run *run, const char *name)
{
	int position = tree_metric(run->tree, name);
	struct upmc_derived derived = { 0 };

	while (position < 0 && branch_derive(&derived, run->tree, run->branch) &&
	       strcasecmp(derived.name, name) != 0)
		continue;
	if (position < 0 && !derived.name)
		all->values.problem = NOT_COUNTED;
	else if (run->branch->calls && !run->branch->lost)
		add(all, position < 0 ? derived.value : (double)run->branch->sums[position].total,
		    margin_by_name(name));
}

struct values subject_values(const struct subject *subject, enum side side, const char *metric)
{
	struct gathering all = { .values.margin = NAN };
	struct values *values = &all.values;

	for (const struct run *run = subject->runs[side];
	     run && run < subject->runs[side] + subject->nr_runs[side]; run++)
		if (run->benchmark)
			add_benchmark(&all, run->benchmark, metric);
		else
			add_region(&all, run, metric);
	if (values->nr) {
		upmc_sort(values->sorted, values->nr);
		upmc_sort(all.margins, values->nr);
		values->margin =
			isinf(all.margins[values->nr / 2]) ?
				NAN :
				(all.margins[(values->nr - 1) / 2] + all.margins[values->nr / 2]) /
					2;
	} else if (!values->problem) {
		values->problem = "no valid samples";
	}
	free(all.margins);
	return *values;
}
