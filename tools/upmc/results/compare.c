// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <math.h>
#include <string.h>

#include "command.h"
#include "result/render.h"
#include "results/compare.h"
#include "results/shift.h"

/* How much more work, as a multiple of the counted thread's, other threads may do than before. */
#define ELSEWHERE_FACTOR 1.25
#define ELSEWHERE_SLACK 0.05

static const char *const side_names[NR_SIDES] = { "OLD", "NEW" };

static double percent_of(double part, double whole)
{
	return part != 0 ? 100 * part / fabs(whole) : 0;
}

/* Whether all runs agree in a member of their benchmarks. A size of 0 is one that is not known. */
static bool same_work(const struct subject *subject, bool by_size)
{
	const struct upmc_benchmark *first = subject->runs[OLD][0].benchmark;

	for (enum side side = OLD; first && side < NR_SIDES; side++) {
		for (size_t i = 0; i < subject->nr_runs[side]; i++) {
			const struct upmc_benchmark *run = subject->runs[side][i].benchmark;

			if (by_size ? run->size && first->size && run->size != first->size :
				      run->work != first->work)
				return false;
		}
	}
	return true;
}

/* The CPU time that the events did not count, over the time that they did; NAN if it is not known. */
static double uncounted(const struct subject *subject, enum side side)
{
	double own = 0, other = 0;

	for (size_t i = 0; i < subject->nr_runs[side] && subject->runs[side][i].benchmark; i++) {
		const struct upmc_benchmark *run = subject->runs[side][i].benchmark;

		own += (double)run->cpu_ns;
		other += upmc_uncounted_percent(run) ? (double)run->other_cpu_ns : 0;
	}
	return own > 0 ? other / own : NAN;
}

/* Fills in a reason that leaves a regression standing, but no other verdict. */
static void find_doubt(struct comparison *item, const struct subject *subject, const char *metric)
{
	const struct upmc_benchmark *old = subject->runs[OLD][0].benchmark,
				    *new = subject->runs[NEW][0].benchmark;
	double before = uncounted(subject, OLD), after = uncounted(subject, NEW);
	bool is_event = strcasecmp(metric, UPMC_TIME) != 0;

	if (isnan(before) && item->verdict == VERDICT_BETTER)
		before = 0;
	if (!same_work(subject, true))
		snprintf(item->reason, sizeof(item->reason), "another amount of work in NEW");
	else if (is_event && old && old->flags & ~new->flags &UPMC_BENCHMARK_PROCESS)
		snprintf(item->reason, sizeof(item->reason), "only OLD was counted with --process");
	else if (is_event && after > ELSEWHERE_FACTOR * before + ELSEWHERE_SLACK)
		snprintf(item->reason, sizeof(item->reason),
			 "other threads did %.0f%% of the work in NEW; run both with --process",
			 100 * after / (1 + after));
	if (*item->reason && item->verdict != VERDICT_REGRESSION)
		item->verdict = VERDICT_INCOMPARABLE;
}

static void judge(struct comparison *item, const struct values values[NR_SIDES],
		  const struct criterion *criterion)
{
	struct shift shift = estimate_shift(&values[OLD], &values[NEW]);

	item->change = percent_of(shift.estimate, item->medians[OLD]);
	item->low = percent_of(shift.low, item->medians[OLD]);
	item->high = percent_of(shift.high, item->medians[OLD]);
	item->noise = percent_of(shift.estimate >= 0 ? shift.estimate - shift.low :
						       shift.high - shift.estimate,
				 item->medians[OLD]);
	if (isnan(shift.low)) {
		item->verdict = VERDICT_INCOMPARABLE;
		snprintf(item->reason, sizeof(item->reason), "this metric needs 3 runs a side");
	} else if (shift.low <= 0 && shift.high >= 0) {
		item->verdict = VERDICT_SAME;
	} else if ((shift.low > 0) == criterion->more_is_better) {
		item->verdict = VERDICT_BETTER;
	} else {
		item->verdict = fabs(item->change) > criterion->threshold ? VERDICT_REGRESSION :
									    VERDICT_WORSE;
	}
}

struct comparison compare(const struct subject *subject, const struct criterion *criterion)
{
	struct comparison item = { VERDICT_INCOMPARABLE, .change = NAN, .low = NAN, .high = NAN,
				   .noise = NAN };
	struct values values[NR_SIDES];

	for (enum side side = OLD; side < NR_SIDES; side++) {
		values[side] = subject_values(subject, side, criterion->metric);
		item.nr_runs[side] =
			strcmp(subject->kind, "command") ? subject->nr_runs[side] : values[side].nr;
		item.medians[side] = values[side].problem ? NAN :
							    upmc_percentile(values[side].sorted,
									    values[side].nr, 50);
		if (!*item.reason && !subject->nr_runs[side])
			snprintf(item.reason, sizeof(item.reason), "the %s is missing in %s",
				 subject->kind, side_names[side]);
		else if (!*item.reason && values[side].problem)
			snprintf(item.reason, sizeof(item.reason), "%s in %s", values[side].problem,
				 side_names[side]);
	}
	if (!subject->nr_runs[OLD]) {
		item.verdict = VERDICT_ADDED;
		*item.reason = '\0';
	} else if (!*item.reason && !same_work(subject, false)) {
		snprintf(item.reason, sizeof(item.reason), "another amount of work in NEW");
	} else if (!*item.reason) {
		judge(&item, values, criterion);
		find_doubt(&item, subject, criterion->metric);
	}
	free(values[OLD].sorted);
	free(values[NEW].sorted);
	return item;
}
