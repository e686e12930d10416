// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <math.h>
#include <string.h>

#include "util.h"
#include "gate/functions.h"
#include "results/profile.h"
#include "row.h"

/* At most so many functions explain one subject's change, each with at least this share of the greatest. */
#define MOST_NAMED 5
#define LEAST_SHARE 0.02

struct function {
	const char *name;
	double counts[NR_SIDES]; /* for each call of the subject */
	double error; /* of their difference */
};

/* The functions of one subject, over all its runs. */
struct functions {
	struct function *items;
	size_t nr;
	double period; /* the coarsest */
};

static double difference_of(const struct function *function)
{
	return function->counts[NEW] - function->counts[OLD];
}

static int greatest_change_first(const void *first, const void *second)
{
	const struct function *a = first, *b = second;

	if (fabs(difference_of(a)) != fabs(difference_of(b)))
		return ORDER(fabs(difference_of(b)), fabs(difference_of(a)));
	return strcmp(a->name, b->name);
}

/* @index has the position of each name. A side that has no sample of a function counts 0 for it. */
static struct function *function_for(struct functions *all, json_t *index, const char *name)
{
	if (!json_object_get(index, name)) {
		json_object_set_new_nocheck(index, name, json_integer((json_int_t)all->nr));
		all->items = grow(all->items, all->nr, sizeof(*all->items));
		all->items[all->nr++] = (struct function){ .name = name };
	}
	return &all->items[json_integer_value(json_object_get(index, name))];
}

struct totals {
	double calls, instructions;
};

static struct totals add_side(struct functions *all, json_t *index, const struct records *records,
			      enum side side)
{
	struct totals totals = { 0 };

	for (size_t run = 0; run < records->nr; run++) {
		const struct record *record = &records->items[run];

		totals.calls += (double)record->branch->calls;
		totals.instructions += sampled_total(record->tree, record->branch);
		all->period = fmax(all->period, period_of(record->tree));
		for (uint32_t i = 0; i < record->branch->nr_children; i++) {
			const struct branch *child = record->branch->children[i];

			function_for(all, index, child->name)->counts[side] +=
				sampled_total(record->tree, child);
		}
	}
	return totals;
}

static void divide_by_calls(struct function *function, double period,
			    const struct totals totals[NR_SIDES])
{
	for (enum side side = OLD; side < NR_SIDES; side++) {
		double error =
			sampling_error(period, function->counts[side], totals[side].instructions);

		function->error = hypot(function->error, error / totals[side].calls);
		function->counts[side] = round(function->counts[side] / totals[side].calls);
	}
	function->error = ceil(function->error);
}

/* The caller frees the items. There are none unless both sides have a whole profile. */
static struct functions list_functions(const struct subject *profiled)
{
	struct functions all = { 0 };
	struct totals totals[NR_SIDES];
	json_t *index = json_object();

	for (enum side side = OLD; side < NR_SIDES; side++)
		totals[side] = add_side(&all, index, &profiled->sides[side], side);
	json_decref(index);
	if (totals[OLD].calls == 0 || totals[NEW].calls == 0)
		all.nr = 0;
	for (size_t i = 0; i < all.nr; i++)
		divide_by_calls(&all.items[i], all.period, totals);
	if (all.nr)
		qsort(all.items, all.nr, sizeof(*all.items), greatest_change_first);
	return all;
}

static bool is_beyond_error(const struct function *function)
{
	return fabs(difference_of(function)) > function->error;
}

static const char *verdict_of(const struct function *function)
{
	if (!is_beyond_error(function))
		return "within noise";
	if (difference_of(function) > 0)
		return "worse";
	return "better";
}

static json_t *describe_function(const struct function *function, double period)
{
	const double *counts = function->counts;

	return must(json_pack("{so ss ss sf sf so? ss so sf sf}", "name", json_text(function->name),
			      "metric", PROFILE_EVENT, "verdict", verdict_of(function), "old",
			      counts[OLD], "new", counts[NEW], "change_percent",
			      json_real(100 * difference_of(function) / counts[OLD]), "kind",
			      "function", "note", describe_sampling(period), "difference",
			      difference_of(function), "sampling_error", function->error));
}

/* The first is named even if sampling could explain it, and its row shows that. */
static bool explains_change(const struct functions *all, size_t i)
{
	if (i == 0)
		return difference_of(all->items) != 0;
	if (fabs(difference_of(&all->items[i])) < LEAST_SHARE * fabs(difference_of(all->items)))
		return false;
	return i < MOST_NAMED && is_beyond_error(&all->items[i]);
}

static void add_rows(json_t *rows, const struct suite *suite, const struct match *match,
		     const struct subject *profiled, bool only_changed)
{
	struct functions all = list_functions(profiled);

	for (size_t i = 0; i < all.nr; i++) {
		json_t *row;

		if (only_changed && !explains_change(&all, i))
			continue;
		row = describe_place(suite, match);
		json_object_set_new(row, "within", json_text(profiled->name));
		json_object_update_new(row, describe_function(&all.items[i], all.period));
		json_array_append_new(rows, row);
	}
	free(all.items);
}

json_t *describe_all_functions(const struct suite *suite)
{
	json_t *rows = json_array();

	for (size_t i = 0; i < suite->matches.nr; i++) {
		const struct match *match = &suite->matches.items[i];

		for (size_t j = 0; j < match->profiled.nr; j++)
			add_rows(rows, suite, match, match->profiled.items[j], false);
	}
	return rows;
}

/* Gives the names of the subjects of @match that have changed, as the keys of an object. */
static json_t *list_changed(const struct suite *suite, const struct match *match)
{
	json_t *names = json_object();

	for (size_t i = 0; i < suite->nr_comparisons; i++) {
		const struct comparison *item = &suite->comparisons[i];

		if (item->match == match && is_news(item) && !isnan(item->change))
			json_object_set_new_nocheck(names, item->subject->name, json_true());
	}
	return names;
}

/* The profile of a whole run covers every command and region in it. */
static bool covers_a_change(const struct subject *profiled, const json_t *changed)
{
	const struct records *old = &profiled->sides[OLD];

	if (old->nr && !profiles_benchmarks(old->items->tree->file))
		return json_object_size(changed) > 0;
	return json_object_get(changed, profiled->name);
}

json_t *describe_changed_functions(const struct suite *suite)
{
	json_t *rows = json_array();

	for (size_t i = 0; i < suite->matches.nr; i++) {
		const struct match *match = &suite->matches.items[i];
		json_t *changed = list_changed(suite, match);

		for (size_t j = 0; j < match->profiled.nr; j++)
			if (covers_a_change(match->profiled.items[j], changed))
				add_rows(rows, suite, match, match->profiled.items[j], true);
		json_decref(changed);
	}
	return rows;
}
