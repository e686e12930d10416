// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "base/macros.h"
#include "bench/leak.h"
#include "text/verdicts.h"

/* A difference of this many standard errors gives the least t of a leak in 19 tests of 20. */
#define VISIBLE_T (UPMC_LEAST_T + 1.65)
/* So do this many odd samples in one class, if the other has none. */
#define VISIBLE_ODD_SAMPLES 30

/* An interrupt counts a few instructions on x86, so even exact counts have some odd samples. */
#define EXACT_PERCENT 99
/* The samples above this percentile are mostly those of interrupts. */
#define USUAL_CUT 99

/* What a test makes of each count before it compares the means. */
struct view {
	double ceiling; /* a greater count is taken to be this */
	bool only_odd; /* a count is 0 if it is @usual, and otherwise 1 */
	double usual;
};

struct moments {
	double mean, variance;
};

struct outcome {
	double difference, error, t;
};

static bool is_time(const struct upmc_metric *series)
{
	return !strcmp(series->name, UPMC_TIME);
}

static double seen(const struct view *view, uint64_t count)
{
	if (view->only_odd)
		return (double)count == view->usual ? 0 : 1;
	return fmin((double)count, view->ceiling);
}

static struct moments moments_of(const struct upmc_metric *series, const struct view *view)
{
	struct moments moments = { 0 };
	double squares = 0;

	/* Welford's method gives a variance of exactly 0 for equal counts, however large. */
	for (size_t i = 0; i < series->nr_samples; i++) {
		double value = seen(view, series->counts[i]), step = value - moments.mean;

		moments.mean += step / (double)(i + 1);
		squares += step * (value - moments.mean);
	}
	moments.variance = squares / (double)(series->nr_samples - 1);
	return moments;
}

/* Welch's t-test. Counts that differ and never vary give an infinite t. */
static struct outcome compare(const struct upmc_metric *const classes[2], struct view view)
{
	struct moments a = moments_of(classes[0], &view), b = moments_of(classes[1], &view);
	struct outcome outcome = { .difference = b.mean - a.mean };

	outcome.error = sqrt(a.variance / (double)classes[0]->nr_samples +
			     b.variance / (double)classes[1]->nr_samples);
	if (outcome.difference != 0)
		outcome.t = outcome.difference / outcome.error;
	return outcome;
}

static size_t count_up_to(const struct upmc_metric *series, uint64_t limit)
{
	size_t n = 0;

	for (size_t i = 0; i < series->nr_samples; i++)
		if (series->counts[i] <= limit)
			n++;
	return n;
}

static uint64_t greatest_count(const struct upmc_metric *series)
{
	uint64_t greatest = 0;

	for (size_t i = 0; i < series->nr_samples; i++)
		greatest = MAX(greatest, series->counts[i]);
	return greatest;
}

/* Gives the least count that @percent of the samples of @a and @b do not exceed. */
static double percentile(const struct upmc_metric *a, const struct upmc_metric *b, double percent)
{
	double wanted = (double)(a->nr_samples + b->nr_samples) * percent / 100;
	uint64_t greatest_a = greatest_count(a), greatest_b = greatest_count(b);
	uint64_t low = 0, high = MAX(greatest_a, greatest_b);

	while (low < high) {
		uint64_t middle = low + (high - low) / 2;

		if ((double)(count_up_to(a, middle) + count_up_to(b, middle)) >= wanted)
			high = middle;
		else
			low = middle + 1;
	}
	return (double)low;
}

static struct outcome compare_below(const struct upmc_metric *const classes[2], double percent)
{
	return compare(classes,
		       (struct view){ .ceiling = percentile(classes[0], classes[1], percent) });
}

/* Whether nearly all samples of @series have one count, which is then left in @usual. */
static bool repeats(const struct upmc_metric *series, double *usual)
{
	const struct view view = { .only_odd = true, .usual = percentile(series, series, 50) };

	*usual = view.usual;
	return 100 * (1 - moments_of(series, &view).mean) >= EXACT_PERCENT;
}

/* Odd samples count whichever way they differ, so some that are short cannot hide some that are long. */
static void weigh_exact_counts(struct upmc_evidence *evidence,
			       const struct upmc_metric *const classes[2], double usual)
{
	struct outcome odd = compare(classes, (struct view){ .only_odd = true, .usual = usual });
	size_t fewer = MIN(classes[0]->nr_samples, classes[1]->nr_samples);

	evidence->exact = true;
	evidence->t = odd.t;
	evidence->leak = fabs(odd.t) > UPMC_LEAST_T;
	evidence->difference = compare(classes, (struct view){ .ceiling = INFINITY }).difference;
	evidence->resolution = VISIBLE_T * odd.error + VISIBLE_ODD_SAMPLES / (double)fewer;
}

/*
 * Where counts vary, what is left of a set-up in the core can part the classes by a few cycles, and
 * enough samples would find that. So a difference below this, for each sample, is no leak.
 */
static double least_difference(const struct upmc_metric *series)
{
	if (is_time(series))
		return 1.5;
	if (series->overlaps)
		return 4;
	return 0.5;
}

/*
 * A few slow samples can drown a difference, so the slow tail is cut at several heights. A high cut
 * leaves the difference noisy and a low one shrinks it, so the best for measuring it comes first.
 */
static void weigh_varying_counts(struct upmc_evidence *evidence,
				 const struct upmc_metric *const classes[2])
{
	static const double cuts[] = { USUAL_CUT, 99.9, 100, 90, 75, 50 };

	for (size_t i = 0; i < ARRAY_SIZE(cuts) && !evidence->leak; i++) {
		struct outcome outcome = compare_below(classes, cuts[i]);

		evidence->leak = fabs(outcome.t) > UPMC_LEAST_T &&
				 fabs(outcome.difference) >= least_difference(classes[0]);
		if (evidence->leak || i == 0) {
			evidence->t = outcome.t;
			evidence->difference = outcome.difference;
		}
	}
}

/* The least step between the counts, which is large for a coarse clock. It is 0 if all are equal. */
static double least_step(const struct upmc_metric *const classes[2])
{
	double usual = percentile(classes[0], classes[1], 50), least = 0;

	for (size_t input_class = 0; input_class < 2; input_class++) {
		for (size_t i = 0; i < classes[input_class]->nr_samples; i++) {
			double step = fabs((double)classes[input_class]->counts[i] - usual);

			if (step > 0 && (least == 0 || step < least))
				least = step;
		}
	}
	return least;
}

static double resolution_of(const struct upmc_metric *const classes[2])
{
	size_t fewer = MIN(classes[0]->nr_samples, classes[1]->nr_samples);
	double error = compare_below(classes, USUAL_CUT).error;
	double least = fmax(UPMC_LEAST_T * error, least_difference(classes[0]));
	double step = least_step(classes);

	/* Only time comes here without varying, from a clock that never moved within a sample. */
	if (step == 0 && classes[0]->counts[0] == 0)
		return INFINITY;
	/* On a coarse clock, a difference shows only as odd samples that are a step longer. */
	return least + (VISIBLE_T - UPMC_LEAST_T) * error +
	       step * VISIBLE_ODD_SAMPLES / (double)fewer;
}

struct upmc_evidence upmc_test_for_leak(const struct upmc_metric *class0,
					const struct upmc_metric *class1, uint64_t batch)
{
	const struct upmc_metric *const classes[2] = { class0, class1 };
	struct upmc_evidence evidence = { 0 };
	double usual;

	if (!is_time(class0) && (repeats(class0, &usual) || repeats(class1, &usual))) {
		weigh_exact_counts(&evidence, classes, usual);
	} else {
		weigh_varying_counts(&evidence, classes);
		evidence.resolution = resolution_of(classes);
	}
	evidence.t = fabs(evidence.t);
	evidence.difference /= (double)batch;
	evidence.resolution /= (double)batch;
	return evidence;
}
