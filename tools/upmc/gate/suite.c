// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <math.h>
#include <string.h>

#include "util.h"
#include "gate/suite.h"
#include "results/method.h"
#include "results/profile.h"
#include "selection.h"

static void compare_subject(struct suite *suite, const struct match *match,
			    const struct subject *subject)
{
	for (size_t i = 0; i < gate.nr_criteria; i++) {
		struct comparison *item;

		if (!applies_to(&gate.criteria[i], subject))
			continue;
		respell(&gate.criteria[i], subject);
		suite->comparisons = grow(suite->comparisons, suite->nr_comparisons, sizeof(*item));
		item = &suite->comparisons[suite->nr_comparisons++];
		*item = compare(subject, &gate.criteria[i]);
		item->match = match;
	}
}

static void gather_profiles(struct match *match, struct remarks *remarks)
{
	const struct results *old = &match->profiles[OLD], *new = &match->profiles[NEW];

	match->profiled.filter = filter_regex();
	match->profiled.with_regions = true;
	if (old->nr && new->nr)
		subjects_gather(&match->profiled, old, new);
	else if (old->nr || new->nr)
		add_warning(remarks, "note: only %s has a profile, so no function is named",
			    side_name(old->nr ? OLD : NEW));
}

static void compare_match(struct suite *suite, struct match *match)
{
	struct subjects *all = &match->subjects;

	all->filter = filter_regex();
	all->with_regions = match->with_regions;
	if (!check_match(match, &suite->remarks))
		return;
	subjects_gather(all, &match->judged[OLD], &match->judged[NEW]);
	gather_profiles(match, &suite->remarks);
	if (unify_methods(all))
		add_warning(
			&suite->remarks,
			"note: runs from before upmc 1.2.0 get the runner's loop back in time and cycles, and so differ from their own reports");
	if (all->filter && !all->nr)
		add_doubt(&suite->remarks, "no name matches \"%s\"", name_filter.text);
	for (size_t i = 0; i < all->nr; i++)
		compare_subject(suite, match, all->items[i]);
}

/* The kernel counts these itself, so that 0 is always true. */
static bool is_software_event(const char *name)
{
	static const char *const parts[] = { "faults", "switches", "migrations" };

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		if (strcasestr(name, parts[i]))
			return true;
	return !strcasecmp(name, "cs") || !strcasecmp(name, UPMC_TIME);
}

static bool is_measured(const struct comparison *item, const struct criterion *criterion,
			const struct match *match)
{
	return item->criterion == criterion && item->match == match && !isnan(item->change);
}

static bool has_threshold(const struct comparison *item)
{
	return isfinite(item->limits.thresholds[RISE]) || isfinite(item->limits.thresholds[FALL]);
}

/* An emulator or a hypervisor may accept an event and count nothing, so that no gate could fail. */
static void look_for_dead_event(struct suite *suite, const struct criterion *criterion,
				const struct match *match)
{
	if (is_software_event(criterion->name))
		return;
	for (size_t i = 0; i < suite->nr_comparisons; i++) {
		const struct comparison *item = &suite->comparisons[i];

		if (is_measured(item, criterion, match) && item->any_count)
			return;
	}
	for (size_t i = 0; i < suite->nr_comparisons; i++) {
		struct comparison *item = &suite->comparisons[i];

		if (is_measured(item, criterion, match) && has_threshold(item) && !item->obstacle)
			item->obstacle = must(strdup("it counted nothing anywhere in NEW"));
	}
}

/* Changes that can fail the gate are tested together. So are the other rises, and the other falls. */
enum group {
	GATED,
	FREE_RISES,
	FREE_FALLS,
};

static enum group group_of(const struct comparison *item, enum direction direction)
{
	if (isfinite(item->limits.thresholds[direction]))
		return GATED;
	return direction == RISE ? FREE_RISES : FREE_FALLS;
}

static int by_chance(const void *a, const void *b)
{
	return ORDER((*(struct comparison *const *)a)->chance,
		     (*(struct comparison *const *)b)->chance);
}

/*
 * Holm's method: of many tests some succeed by chance, so the clearest must pass at @alpha over
 * their number, the next at @alpha over one fewer, and so on until one does not.
 */
static void test_group(struct suite *suite, enum group group, double alpha)
{
	struct comparison **items = must(calloc(suite->nr_comparisons + 1, sizeof(void *)));
	size_t nr_tests = 0, nr = 0;

	for (size_t i = 0; i < suite->nr_comparisons; i++) {
		struct comparison *item = &suite->comparisons[i];

		if (item->basis != BASIS_RANKS)
			continue;
		for (enum direction direction = RISE; direction < NR_DIRECTIONS; direction++)
			if (group_of(item, direction) == group)
				nr_tests++;
		if (group_of(item, direction_of(item)) == group)
			items[nr++] = item;
	}
	qsort(items, nr, sizeof(void *), by_chance);
	for (size_t i = 0; i < nr && items[i]->chance <= alpha / (double)(nr_tests - i); i++)
		items[i]->beyond_noise = true;
	free(items);
}

static void decide_all(struct suite *suite, double alpha)
{
	test_group(suite, GATED, alpha);
	test_group(suite, FREE_RISES, ALPHA);
	test_group(suite, FREE_FALLS, ALPHA);
	for (size_t i = 0; i < suite->nr_comparisons; i++) {
		struct comparison *item = &suite->comparisons[i];

		if (item->basis != BASIS_RANKS)
			item->beyond_noise = interval_leaves_out_zero(item);
		decide(item);
	}
}

static bool is_compared(const struct suite *suite, const struct criterion *criterion)
{
	for (size_t i = 0; i < suite->nr_comparisons; i++)
		if (suite->comparisons[i].criterion == criterion &&
		    suite->comparisons[i].verdict != VERDICT_ADDED)
			return true;
	return false;
}

/* A gate that looked at nothing has not been passed. */
static void look_for_gaps(struct suite *suite)
{
	if (suite->remarks.doubts.nr)
		return;
	if (count_verdicts(suite, VERDICT_ADDED) == suite->nr_comparisons) {
		add_doubt(&suite->remarks, "there is nothing to compare");
		return;
	}
	for (size_t i = 0; i < gate.nr_criteria; i++)
		if (!gate.criteria[i].by_default && !is_compared(suite, &gate.criteria[i]))
			add_doubt(&suite->remarks, "nothing in OLD has %s", gate.criteria[i].name);
}

static bool holds_only_profiles(const struct results *results)
{
	for (size_t i = 0; i < results->nr; i++)
		if (content_of(&results->files[i]) != CONTENT_PROFILE)
			return false;
	return true;
}

bool suite_judge(struct suite *suite, const struct input *inputs, size_t nr, double alpha)
{
	*suite = (struct suite){ .inputs = must(calloc(nr, sizeof(*suite->inputs))),
				 .nr_inputs = nr };
	for (size_t i = 0; i < nr; i++) {
		suite->inputs[i] = inputs[i];
		if (!results_add_nested(&suite->inputs[i].results, inputs[i].path))
			return false;
	}
	if (holds_only_profiles(&suite->inputs[OLD].results))
		replace_default_criteria(PROFILE_EVENT);
	for (size_t i = 1; i < nr; i++) {
		check_inputs(&suite->inputs[OLD], &suite->inputs[i], &suite->remarks);
		add_matches(&suite->matches, &suite->inputs[OLD], &suite->inputs[i],
			    &suite->remarks);
	}
	for (size_t i = 0; i < suite->matches.nr; i++) {
		compare_match(suite, &suite->matches.items[i]);
		for (size_t j = 0; j < gate.nr_criteria; j++)
			look_for_dead_event(suite, &gate.criteria[j], &suite->matches.items[i]);
	}
	decide_all(suite, alpha);
	look_for_gaps(suite);
	return true;
}

void suite_free(struct suite *suite)
{
	for (size_t i = 0; i < suite->nr_comparisons; i++)
		free(suite->comparisons[i].obstacle);
	matches_free(&suite->matches);
	for (size_t i = 0; i < suite->nr_inputs; i++)
		results_free(&suite->inputs[i].results);
	remarks_free(&suite->remarks);
	free(suite->comparisons);
	free(suite->inputs);
}

bool has_several_machines(const struct suite *suite)
{
	for (size_t i = 0; i < suite->matches.nr; i++)
		if (suite->matches.items[i].has_other_machines)
			return true;
	return false;
}

size_t count_verdicts(const struct suite *suite, enum verdict verdict)
{
	size_t nr = 0;

	for (size_t i = 0; i < suite->nr_comparisons; i++)
		if (suite->comparisons[i].verdict == verdict)
			nr++;
	return nr;
}

int suite_status(const struct suite *suite)
{
	/* A regression is certain, so it is not hidden behind what is not. */
	if (count_verdicts(suite, VERDICT_REGRESSION))
		return EXIT_FAILED;
	if (count_verdicts(suite, VERDICT_UNDECIDED) || count_verdicts(suite, VERDICT_INCOMPARABLE))
		return EXIT_UNDECIDED;
	if (suite->remarks.doubts.nr)
		return EXIT_UNDECIDED;
	return EXIT_SUCCESS;
}

bool suite_is_open(const struct suite *suite)
{
	if (suite_status(suite) == EXIT_FAILED)
		return false;
	for (size_t i = 0; i < suite->nr_comparisons; i++) {
		const struct comparison *item = &suite->comparisons[i];

		if (item->verdict == VERDICT_UNDECIDED)
			return true;
		if (item->verdict == VERDICT_SAME && is_past_threshold(item))
			return true;
	}
	return false;
}
