// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * The Mann-Whitney test, as an interval: the estimate is the median of the differences between each
 * new and each old run, and the interval leaves out as many of them at each end as the test allows.
 * The differences are counted and never listed, since there may be a million million.
 */
#include <math.h>

#include "util.h"
#include "gate/chance.h"
#include "gate/shift.h"

/* Three runs a side cannot reach ALPHA. They still have an interval: that of 1 ordering in 20. */
#define LEAST_ORDERINGS 20

/* An outlier is this far above its side's median, both in MADs and as a share. */
#define OUTLIER_MADS 10
#define OUTLIER_SHARE 0.5

/* At most a fifth of the runs can be outliers. */
size_t count_outliers(const struct values *values)
{
	double median = upmc_percentile(values->sorted, values->nr, 50), limit;
	double *deviations = must(calloc(values->nr, sizeof(*deviations)));
	size_t nr = 0;

	for (size_t i = 0; i < values->nr; i++)
		deviations[i] = fabs(values->sorted[i] - median);
	upmc_sort(deviations, values->nr);
	limit = median + fmax(OUTLIER_MADS * upmc_percentile(deviations, values->nr, 50),
			      OUTLIER_SHARE * fabs(median));
	free(deviations);
	while (nr < (values->nr + 1) / 5 && values->sorted[values->nr - 1 - nr] > limit)
		nr++;
	return nr;
}

static double greatest(const struct values *values)
{
	return values->sorted[values->nr - 1];
}

/* The differences between each new and each old run, on either side of a limit. */
struct split {
	double nr_below; /* those at the limit are among them */
	double next_below, next_above; /* the two that are nearest to it */
};

static struct split split_at(const struct values *old, const struct values *new, double limit)
{
	struct split split = { 0, -INFINITY, INFINITY };
	size_t j = 0;

	for (size_t i = 0; i < new->nr; i++) {
		double value = new->sorted[i];

		while (j < old->nr && value - old->sorted[j] > limit)
			j++;
		split.nr_below += (double)(old->nr - j);
		if (j < old->nr && value - old->sorted[j] > split.next_below)
			split.next_below = value - old->sorted[j];
		if (j > 0 && value - old->sorted[j - 1] < split.next_above)
			split.next_above = value - old->sorted[j - 1];
	}
	return split;
}

/* Gives the @k-th least difference, from 1, by halving the range that holds it. */
static double nth_difference(const struct values *old, const struct values *new, double k)
{
	double low = new->sorted[0] - greatest(old), high = greatest(new) - old->sorted[0];

	while (low < high) {
		double middle = low / 2 + high / 2;
		struct split split = split_at(old, new, middle < high ? middle : low);

		if (split.nr_below >= k)
			high = split.next_below;
		else
			low = split.next_above;
	}
	return low;
}

/* The number of values of U, from 0 up, that are together no more likely than ALPHA; at least 1. */
static double critical_count(const struct ranks *ranks, double pairs)
{
	double enough = 1, too_many = ceil(pairs / 2) + 1;

	while (too_many - enough > 1) {
		double count = floor((enough + too_many) / 2);

		if (chance_of_ranks(ranks, count - 1) <= ALPHA)
			enough = count;
		else
			too_many = count;
	}
	return enough;
}

/* Gives the mean of @values, and adds their squared deviations from it to *@squares. */
static double mean_of(const struct values *values, double *squares)
{
	double mean = 0;

	for (size_t i = 0; i < values->nr; i++)
		mean += values->sorted[i] / (double)values->nr;
	for (size_t i = 0; i < values->nr; i++)
		*squares += (values->sorted[i] - mean) * (values->sorted[i] - mean);
	return mean;
}

static double chance_by_means(const struct values *lower, const struct values *upper, double margin)
{
	size_t degrees = lower->nr + upper->nr - 2;
	double squares = 0, from = mean_of(lower, &squares), to = mean_of(upper, &squares);
	double variance =
		squares / (double)degrees * (1 / (double)lower->nr + 1 / (double)upper->nr);

	return chance_of_t(fmax(to - from - margin, 0) / sqrt(variance), degrees);
}

/*
 * Ranks cannot tell sides that just miss each other from sides that are worlds apart, and so with few
 * runs they never stand out in a large suite. There, and only there, the t-test has a say.
 */
static double chance_of_rise(const struct ranks *ranks, const struct values *from,
			     const struct values *to, double margin)
{
	double u = split_at(from, to, margin).nr_below;

	if (u > 0)
		return chance_of_ranks(ranks, u);
	return fmin(chance_of_ranks(ranks, 0), chance_by_means(from, to, margin));
}

static struct shift by_ranks(const struct values *old, const struct values *new, double margin)
{
	double pairs = (double)old->nr * (double)new->nr, k;
	struct shift shift = { .basis = BASIS_RANKS };
	struct ranks ranks;

	ranks_init(&ranks, old->nr, new->nr);
	k = critical_count(&ranks, pairs);
	shift.estimate = (nth_difference(old, new, ceil(pairs / 2)) +
			  nth_difference(old, new, floor(pairs / 2) + 1)) /
			 2;
	shift.low = nth_difference(old, new, k) - margin;
	shift.high = nth_difference(old, new, pairs + 1 - k) + margin;
	if (shift.estimate >= 0)
		shift.chance = chance_of_rise(&ranks, old, new, margin);
	else
		shift.chance = chance_of_rise(&ranks, new, old, margin);
	return shift;
}

static bool has_enough_orderings(size_t m, size_t n)
{
	double orderings = 1;

	for (size_t i = 1; i <= m && orderings < LEAST_ORDERINGS; i++)
		orderings = orderings * (double)(n + i) / (double)i;
	return orderings >= LEAST_ORDERINGS;
}

static bool is_constant(const struct values *values)
{
	return values->sorted[0] == greatest(values);
}

/* One count a side has repeated too, if the two are the same. */
static bool repeats_exactly(const struct values *old, const struct values *new)
{
	if (!is_constant(old) || !is_constant(new))
		return false;
	if (old->sorted[0] == new->sorted[0])
		return !(old->margin > 0) && !(new->margin > 0);
	return old->margin == 0 && new->margin == 0;
}

struct shift estimate_shift(const struct values *old, const struct values *new, double margin)
{
	double from = upmc_percentile(old->sorted, old->nr, 50);
	double to = upmc_percentile(new->sorted, new->nr, 50);
	struct shift shift = {
		.basis = BASIS_NONE, .estimate = to - from, .low = NAN, .high = NAN
	};

	if (repeats_exactly(old, new)) {
		shift.basis = BASIS_EXACT;
		shift.low = shift.estimate - margin;
		shift.high = shift.estimate + margin;
	} else if (has_enough_orderings(old->nr, new->nr)) {
		shift = by_ranks(old, new, margin);
	} else if (!isnan(old->margin) && !isnan(new->margin)) {
		/* Each side may lie anywhere among its runs and within their margin. */
		shift.basis = BASIS_SAMPLES;
		shift.low = fmin(new->sorted[0], to - new->margin) -
			    fmax(greatest(old), from + old->margin) - margin;
		shift.high = fmax(greatest(new), to + new->margin) -
			     fmin(old->sorted[0], from - old->margin) + margin;
	}
	return shift;
}
