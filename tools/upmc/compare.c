// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <math.h>
#include <search.h>
#include <string.h>

#include "command.h"
#include "compare.h"
#include "output.h"

/* How far the subtracted overhead may be off, as a share of it, where a metric is not exact. */
#define OVERHEAD_DOUBT 0.05

static int compare_names(const void *a, const void *b)
{
	return strcmp(((const struct comparison *)a)->name, ((const struct comparison *)b)->name);
}

static void add_run(struct comparisons *all, enum side side, const struct upmc_benchmark *benchmark)
{
	struct comparison key = { .name = benchmark->name };
	struct comparison **found = tfind(&key, &all->index, compare_names);
	struct comparison *item = found ? *found : must(calloc(1, sizeof(*item)));
	struct estimate *estimate = &item->sides[side];

	if (!found) {
		item->name = benchmark->name;
		must(tsearch(item, &all->index, compare_names));
		all->items = grow(all->items, all->nr, sizeof(struct comparison *));
		all->items[all->nr++] = item;
	}
	estimate->runs =
		grow(estimate->runs, estimate->nr_runs, sizeof(const struct upmc_benchmark *));
	estimate->runs[estimate->nr_runs++] = benchmark;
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
static double doubt(const struct upmc_benchmark *run, const struct upmc_metric *metric)
{
	size_t rank = confidence_rank(metric->nr_samples);
	double width = metric->sorted[metric->nr_samples - 1 - rank] - metric->sorted[rank];

	if (metric->spread > 0)
		return fmax(width, metric->spread) / 2 +
		       OVERHEAD_DOUBT * (double)metric->overhead / (double)run->batch;
	return width / 2;
}

/* Runs differ by more than their own samples suggest, so each run counts as one value. */
static const char *estimate_side(struct estimate *estimate, const char *name)
{
	double *medians = must(calloc(2 * estimate->nr_runs + 1, sizeof(*medians)));
	double *doubts = medians + estimate->nr_runs;
	const char *reason = NULL;
	size_t n = 0;

	for (size_t i = 0; i < estimate->nr_runs; i++) {
		const struct upmc_metric *metric = upmc_metric_find(estimate->runs[i], name);

		if (!metric) {
			reason = "the event was not counted";
		} else if (metric->nr_samples) {
			doubts[n] = doubt(estimate->runs[i], metric);
			medians[n++] = metric->median;
		}
	}
	estimate->median = estimate->low = estimate->high = NAN;
	if (n && !reason) {
		size_t rank = confidence_rank(n);
		double within;

		upmc_sort(medians, n);
		upmc_sort(doubts, n);
		within = upmc_percentile(doubts, n, 50);
		estimate->median = upmc_percentile(medians, n, 50);
		estimate->low = fmin(medians[rank], estimate->median - within);
		estimate->high = fmax(medians[n - 1 - rank], estimate->median + within);
	}
	free(medians);
	if (!estimate->nr_runs)
		return "the benchmark is missing";
	return reason ?: n ? NULL : "no valid samples";
}

static bool same_work(const struct comparison *item)
{
	for (enum side side = OLD; side < NR_SIDES; side++) {
		for (size_t i = 0; i < item->sides[side].nr_runs; i++) {
			if (item->sides[side].runs[i]->work != item->sides[OLD].runs[0]->work)
				return false;
		}
	}
	return true;
}

static double percent_of(double part, double whole)
{
	return part != 0 ? 100 * part / whole : 0;
}

static void judge(struct comparison *item, const char *metric)
{
	const struct estimate *old = &item->sides[OLD], *new = &item->sides[NEW];
	const char *old_reason = estimate_side(&item->sides[OLD], metric);
	const char *new_reason = estimate_side(&item->sides[NEW], metric);
	double noise;

	item->change = item->noise = NAN;
	if (!old->nr_runs) {
		item->verdict = VERDICT_ADDED;
		return;
	}
	item->reason = old_reason ?: new_reason;
	item->at_fault = old_reason ? OLD : NEW;
	if (!item->reason && !same_work(item))
		item->reason = "another amount of work";
	if (item->reason) {
		item->verdict = VERDICT_INCOMPARABLE;
		return;
	}
	/* The change that it takes for the two intervals to part. */
	if (new->median >= old->median)
		noise = (old->high - old->median) + (new->median - new->low);
	else
		noise = (old->median - old->low) + (new->high - new->median);
	item->change = percent_of(new->median - old->median, old->median);
	item->noise = percent_of(noise, old->median);
	if (fabs(new->median - old->median) <= noise)
		item->verdict = VERDICT_SAME;
	else
		item->verdict = new->median > old->median ? VERDICT_WORSE : VERDICT_BETTER;
}

struct comparisons compare(const struct results sides[NR_SIDES], const char *metric)
{
	struct comparisons all = { 0 };

	for (enum side side = OLD; side < NR_SIDES; side++) {
		for (size_t i = 0; i < sides[side].nr; i++) {
			for (const struct upmc_benchmark *run =
				     sides[side].files[i].result->benchmarks;
			     run; run = run->next)
				add_run(&all, side, run);
		}
	}
	for (size_t i = 0; i < all.nr; i++)
		judge(all.items[i], metric);
	return all;
}

static void free_comparison(void *arg)
{
	struct comparison *item = arg;

	free(item->sides[OLD].runs);
	free(item->sides[NEW].runs);
	free(item);
}

void comparisons_free(struct comparisons *all)
{
	tdestroy(all->index, free_comparison);
	free(all->items);
}
