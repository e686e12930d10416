// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <math.h>
#include <string.h>

#include "util.h"
#include "gate/comparison.h"
#include "gate/obstacles.h"
#include "results/method.h"

/* A change of more than this many percent is never put down to noise. */
#define LARGE_CHANGE 13
/* One run's median may differ from another's by less than this factor, whatever its samples say. */
#define RUN_FACTOR 2

static double percent_of(double part, double whole)
{
	return part != 0 ? 100 * part / fabs(whole) : 0;
}

static void take_side(struct comparison *item, enum side side, struct values *values)
{
	*values = values_of(&item->subject->sides[side], item->criterion->name);
	if (values->problem)
		return;
	item->medians[side] = upmc_percentile(values->sorted, values->nr, 50);
	if (2 * values->nr_bounds > values->nr)
		item->of_bounds = true;
	/*
	 * With few runs, one that lies among the other side's would take all the test's power. Other
	 * work on the machine can only make a run worse.
	 */
	if (item->limits.better == UPMC_BETTER_LOWER)
		item->nr_outliers[side] = count_outliers(values);
	values->nr -= item->nr_outliers[side];
	item->nr_runs[side] = values->nr;
}

static void measure_change(struct comparison *item, const struct values values[NR_SIDES])
{
	double margin = method_margin(item->subject, item->criterion->name);
	struct shift shift = estimate_shift(&values[OLD], &values[NEW], margin);

	item->basis = shift.basis;
	item->chance = shift.chance;
	item->change = percent_of(shift.estimate, item->medians[OLD]);
	item->margin = percent_of(margin, item->medians[OLD]);
	item->low = percent_of(shift.low, item->medians[OLD]);
	item->high = percent_of(shift.high, item->medians[OLD]);
}

/* Whether NEW counted clearly less, if only in one run. */
static bool fell(const struct comparison *item, const struct values values[NR_SIDES])
{
	double from = values[OLD].sorted[0], to = values[NEW].sorted[0];

	return item->high < 0 || percent_of(from - to, from) > LARGE_CHANGE;
}

struct comparison compare(const struct subject *subject, const struct criterion *criterion)
{
	struct comparison item = {
		.subject = subject,
		.criterion = criterion,
		.limits = limits_of(criterion, subject),
		.medians = { NAN, NAN },
		.change = NAN,
		.low = NAN,
		.high = NAN,
	};
	struct values values[NR_SIDES];

	take_side(&item, OLD, &values[OLD]);
	take_side(&item, NEW, &values[NEW]);
	item.any_count = values[NEW].any_count;
	item.obstacle = why_incomparable(subject, criterion->name, values);
	if (!item.obstacle && subject->sides[OLD].nr) {
		measure_change(&item, values);
		item.obstacle = why_no_gain(subject, criterion->name, fell(&item, values));
	}
	free(values[OLD].sorted);
	free(values[NEW].sorted);
	return item;
}

enum direction direction_of(const struct comparison *item)
{
	return item->change < 0 ? FALL : RISE;
}

bool is_past_threshold(const struct comparison *item)
{
	return fabs(item->change) > item->limits.thresholds[direction_of(item)];
}

bool interval_leaves_out_zero(const struct comparison *item)
{
	return item->low > 0 || item->high < 0;
}

bool is_news(const struct comparison *item)
{
	if (item->verdict == VERDICT_SMALL)
		return item->change != 0;
	return item->verdict != VERDICT_SAME;
}

/* Whether @name counts what the program itself does, to which the machine's other work adds nothing. */
static bool is_own_work(const char *name)
{
	static const char *const events[] = { "instructions", "branches",    "branch-instructions",
					      "inst_retired", "br_retired",  "page-faults",
					      "faults",	      "minor-faults" };
	const char *modifiers = strchrnul(name, ':');
	size_t length = modifiers - name;

	if (strpbrk(modifiers, "kK"))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		if (length == strlen(events[i]) && !strncasecmp(name, events[i], length))
			return true;
	return false;
}

static bool is_large(const struct comparison *item)
{
	return fabs(item->change) > LARGE_CHANGE + item->margin;
}

static void conclude(struct comparison *item, enum verdict verdict, const char *reason)
{
	item->verdict = verdict;
	item->reason = reason;
}

#define NEEDS_RUNS "this metric needs 3 runs a side"

static void decide_without_interval(struct comparison *item)
{
	if (is_own_work(item->criterion->name) && !is_past_threshold(item))
		conclude(item, VERDICT_SMALL, NULL);
	else
		conclude(item, VERDICT_UNDECIDED, NEEDS_RUNS);
}

static bool other_runs_may_differ(const struct comparison *item)
{
	double factor = 1 + item->change / 100;

	if (item->basis != BASIS_SAMPLES || is_own_work(item->criterion->name))
		return false;
	return factor < RUN_FACTOR && factor > 1.0 / RUN_FACTOR;
}

static void decide_by_interval(struct comparison *item)
{
	if (!item->beyond_noise) {
		if (is_past_threshold(item) && is_large(item))
			conclude(item, VERDICT_UNDECIDED, "too noisy for so few runs");
		else
			conclude(item, VERDICT_SAME, NULL);
	} else if (is_past_threshold(item)) {
		if (other_runs_may_differ(item))
			conclude(item, VERDICT_UNDECIDED, NEEDS_RUNS);
		else
			conclude(item, VERDICT_REGRESSION, NULL);
	} else if (item->limits.better == UPMC_BETTER_UNKNOWN) {
		conclude(item, VERDICT_CHANGED, NULL);
	} else if ((direction_of(item) == RISE) == (item->limits.better == UPMC_BETTER_HIGHER)) {
		conclude(item, VERDICT_BETTER, NULL);
	} else {
		conclude(item, VERDICT_WORSE, NULL);
	}
}

static bool fell_the_unknown_way(const struct comparison *item)
{
	if (!item->limits.fall_may_be_worse || -item->change <= item->limits.thresholds[RISE])
		return false;
	return item->beyond_noise || is_large(item);
}

/* Outliers in a count of the program's own work are not the machine's doing. */
static bool has_new_outliers(const struct comparison *item)
{
	if (!item->nr_outliers[NEW] || item->nr_outliers[OLD] || item->medians[NEW] == 0)
		return false;
	return isfinite(item->limits.thresholds[RISE]) && is_own_work(item->criterion->name);
}

void decide(struct comparison *item)
{
	if (isnan(item->change)) {
		conclude(item, item->obstacle ? VERDICT_INCOMPARABLE : VERDICT_ADDED,
			 item->obstacle);
		return;
	}
	if (item->basis == BASIS_NONE)
		decide_without_interval(item);
	else
		decide_by_interval(item);

	/* A regression stands whatever else is wrong, but no other verdict does. */
	if (item->verdict == VERDICT_REGRESSION)
		item->reason = item->obstacle;
	else if (item->obstacle)
		conclude(item, VERDICT_INCOMPARABLE, item->obstacle);
	else if (fell_the_unknown_way(item))
		conclude(item, VERDICT_INCOMPARABLE,
			 "it fell; define it with \"higher\" or \"lower\" to say which is better");
	else if (has_new_outliers(item))
		conclude(item, VERDICT_UNDECIDED, "some runs of NEW did far more work");
}
