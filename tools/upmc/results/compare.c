// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <math.h>
#include <string.h>

#include "util.h"
#include "results/compare.h"
#include "results/method.h"
#include "results/shift.h"
#include "text/benchmarks.h"

/* How much more work, as a multiple of the counted thread's, other threads may do than before. */
#define ELSEWHERE_FACTOR 1.25
#define ELSEWHERE_SLACK 0.05

static const char *const side_names[NR_SIDES] = { "OLD", "NEW" };

static double percent_of(double part, double whole)
{
	return part != 0 ? 100 * part / fabs(whole) : 0;
}

static bool work_differs(const struct upmc_benchmark *a, const struct upmc_benchmark *b)
{
	return a->work != b->work;
}

/* A size of 0 is one that is not known. */
static bool size_differs(const struct upmc_benchmark *a, const struct upmc_benchmark *b)
{
	return a->size && b->size && a->size != b->size;
}

/* Holds each run of a benchmark or a command against the first. */
static bool any_run(const struct subject *subject,
		    bool (*differs)(const struct upmc_benchmark *a, const struct upmc_benchmark *b))
{
	const struct upmc_benchmark *first = subject->runs[OLD][0].benchmark;

	if (!first)
		return false;
	for (enum side side = OLD; side < NR_SIDES; side++)
		for (size_t i = 0; i < subject->nr_runs[side]; i++)
			if (differs(first, subject->runs[side][i].benchmark))
				return true;
	return false;
}

/* The CPU time that the events did not count, over the time that they did; NAN if it is not known. */
static double uncounted(const struct subject *subject, enum side side)
{
	double own = 0, other = 0;

	for (size_t i = 0; i < subject->nr_runs[side]; i++) {
		const struct upmc_benchmark *run = subject->runs[side][i].benchmark;

		own += (double)run->cpu_ns;
		if (upmc_uncounted_percent(run))
			other += (double)run->other_cpu_ns;
	}
	return own > 0 ? other / own : NAN;
}

#define set_reason(item, ...) snprintf((item)->reason, sizeof((item)->reason), __VA_ARGS__)

/* Gives @item a reason if NEW may have been counted for less work than OLD. */
static void look_for_less_work(struct comparison *item, const struct subject *subject,
			       const char *name)
{
	const struct upmc_benchmark *old = subject->runs[OLD][0].benchmark;
	const struct upmc_benchmark *new = subject->runs[NEW][0].benchmark;
	double before, after;

	if (!old)
		return;
	if (any_run(subject, size_differs)) {
		set_reason(item, "another amount of work in NEW");
		return;
	}
	/* Time passes whichever thread does the work. */
	if (!strcasecmp(name, UPMC_TIME))
		return;
	if ((old->flags & UPMC_BENCHMARK_PROCESS) && !(new->flags &UPMC_BENCHMARK_PROCESS)) {
		set_reason(item, "only OLD was counted with --process");
		return;
	}

	before = uncounted(subject, OLD);
	after = uncounted(subject, NEW);
	/* A file without CPU times cannot clear a gain of the suspicion that its work has moved. */
	if (isnan(before) && item->verdict == VERDICT_BETTER)
		before = 0;
	if (after > ELSEWHERE_FACTOR * before + ELSEWHERE_SLACK)
		set_reason(item,
			   "other threads did %.0f%% of the work in NEW; run both with --process",
			   100 * after / (1 + after));
}

static void judge(struct comparison *item, const struct subject *subject,
		  const struct values values[NR_SIDES], const struct criterion *criterion)
{
	struct shift shift = estimate_shift(&values[OLD], &values[NEW]);
	double margin = method_margin(subject, criterion->name);

	shift.low -= margin;
	shift.high += margin;
	item->change = percent_of(shift.estimate, item->medians[OLD]);
	item->low = percent_of(shift.low, item->medians[OLD]);
	item->high = percent_of(shift.high, item->medians[OLD]);
	if (shift.estimate >= 0)
		item->noise = percent_of(shift.estimate - shift.low, item->medians[OLD]);
	else
		item->noise = percent_of(shift.high - shift.estimate, item->medians[OLD]);
	if (isnan(shift.low)) {
		item->verdict = VERDICT_INCOMPARABLE;
		set_reason(item, "this metric needs 3 runs a side");
	} else if (shift.low <= 0 && shift.high >= 0) {
		item->verdict = VERDICT_SAME;
	} else if ((shift.low > 0) == criterion->more_is_better) {
		item->verdict = VERDICT_BETTER;
	} else if (fabs(item->change) > criterion->threshold) {
		item->verdict = VERDICT_REGRESSION;
	} else {
		item->verdict = VERDICT_WORSE;
	}
}

/* @item starts as one that cannot be compared. */
static void decide(struct comparison *item, const struct subject *subject,
		   const struct values values[NR_SIDES], const struct criterion *criterion)
{
	if (!subject->nr_runs[OLD]) {
		item->verdict = VERDICT_ADDED;
		return;
	}
	for (enum side side = OLD; side < NR_SIDES; side++) {
		if (!subject->nr_runs[side]) {
			set_reason(item, "the %s is missing in %s", subject->kind,
				   side_names[side]);
			return;
		}
		if (values[side].problem) {
			set_reason(item, "%s in %s", values[side].problem, side_names[side]);
			return;
		}
	}
	if (any_run(subject, work_differs)) {
		set_reason(item, "another amount of work in NEW");
		return;
	}

	judge(item, subject, values, criterion);
	look_for_less_work(item, subject, criterion->name);
	/* A regression stands even so, but no other verdict does. */
	if (*item->reason && item->verdict != VERDICT_REGRESSION)
		item->verdict = VERDICT_INCOMPARABLE;
}

struct comparison compare(const struct subject *subject, const struct criterion *criterion)
{
	struct comparison item = { VERDICT_INCOMPARABLE, .medians = { NAN, NAN },
				   .change = NAN,	 .low = NAN,
				   .high = NAN,		 .noise = NAN };
	struct values values[NR_SIDES];

	for (enum side side = OLD; side < NR_SIDES; side++) {
		values[side] = subject_values(subject, side, criterion->name);
		if (!values[side].problem)
			item.medians[side] =
				upmc_percentile(values[side].sorted, values[side].nr, 50);
		if (2 * values[side].nr_bounds > values[side].nr)
			item.of_bounds = true;
		/* Each sample of a command is a run. */
		if (!strcmp(subject->kind, "command"))
			item.nr_runs[side] = values[side].nr;
		else
			item.nr_runs[side] = subject->nr_runs[side];
	}
	decide(&item, subject, values, criterion);
	free(values[OLD].sorted);
	free(values[NEW].sorted);
	return item;
}
