// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include "util.h"
#include "gate/rows.h"
#include "results/profile.h"
#include "row.h"

json_t *describe_place(const struct suite *suite, const struct match *match)
{
	const char *contender = NULL;

	if (suite->nr_inputs > NR_SIDES)
		contender = match->inputs[NEW]->name;
	return must(json_pack("{so so}", "contender", json_text(contender), "machine",
			      json_text(match->machine)));
}

/* What a reader must know beside the verdict, or null. */
static json_t *describe_note(const struct comparison *item)
{
	size_t outliers = item->nr_outliers[OLD] + item->nr_outliers[NEW];
	const struct records *old = &item->subject->sides[OLD];

	if (old->nr && old->items->tree && is_profile(old->items->tree))
		return describe_sampling(period_of(old->items->tree));
	if (item->of_bounds)
		return json_string("judged by an upper bound");
	if (outliers)
		return json_sprintf("%zu outlier%s left out", outliers, outliers == 1 ? "" : "s");
	if (item->verdict == VERDICT_SAME && interval_leaves_out_zero(item))
		return json_string("may be chance");
	return json_null();
}

/* The distance from the change to the end of its interval that is nearer to 0. */
static double noise_of(const struct comparison *item)
{
	if (direction_of(item) == RISE)
		return item->change - item->low;
	return item->high - item->change;
}

/* json_real() gives NULL for what is not finite, and that becomes null. */
json_t *describe_comparison(const struct suite *suite, const struct comparison *item)
{
	static const char *const verdicts[] = {
		[VERDICT_SAME] = "within noise",
		[VERDICT_SMALL] = "within threshold",
		[VERDICT_BETTER] = "better",
		[VERDICT_WORSE] = "worse",
		[VERDICT_CHANGED] = "changed",
		[VERDICT_ADDED] = "added",
		[VERDICT_REGRESSION] = "regression",
		[VERDICT_UNDECIDED] = "undecided",
		[VERDICT_INCOMPARABLE] = "cannot compare",
	};
	const struct subject *subject = item->subject;
	json_t *row = describe_place(suite, item->match);

	json_object_update_new(
		row,
		must(json_pack("{so so ss so so? so? so? so? sI sI so? so? ss so so so?}", "name",
			       json_text(subject->name), "metric", json_text(item->criterion->name),
			       "verdict", verdicts[item->verdict], "reason",
			       json_text(item->reason), "old", json_real(item->medians[OLD]), "new",
			       json_real(item->medians[NEW]), "change_percent",
			       json_real(item->change), "noise_percent", json_real(noise_of(item)),
			       "old_runs", (json_int_t)item->nr_runs[OLD], "new_runs",
			       (json_int_t)item->nr_runs[NEW], "low_percent", json_real(item->low),
			       "high_percent", json_real(item->high), "kind",
			       kind_name(subject->kind), "note", describe_note(item), "old_name",
			       json_text(subject->old_name), "difference",
			       json_real(item->medians[NEW] - item->medians[OLD]))));
	return row;
}

json_t *describe_comparisons(const struct suite *suite)
{
	json_t *rows = json_array();

	for (size_t i = 0; i < suite->nr_comparisons; i++)
		json_array_append_new(rows, describe_comparison(suite, &suite->comparisons[i]));
	return rows;
}
