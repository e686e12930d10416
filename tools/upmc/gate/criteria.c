// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <math.h>
#include <string.h>

#include "util.h"
#include "gate/criteria.h"
#include "results/identity.h"
#include "results/values.h"
#include "run/usage.h"
#include "selection.h"

#define SPACES " \t\r\n"

struct gate gate = { .threshold = INFINITY };

static struct criterion *find_criterion(const char *name)
{
	for (size_t i = 0; i < gate.nr_criteria; i++)
		if (!strcasecmp(gate.criteria[i].name, name))
			return &gate.criteria[i];
	return NULL;
}

static struct criterion *add_criterion(const char *name)
{
	gate.criteria = grow(gate.criteria, gate.nr_criteria, sizeof(*gate.criteria));
	gate.criteria[gate.nr_criteria] =
		(struct criterion){ .name = must(strdup(name)),
				    .thresholds = { INFINITY, INFINITY } };
	return &gate.criteria[gate.nr_criteria++];
}

/* Finds or adds the criterion that a user typed. Gives NULL for an empty name. */
static struct criterion *criterion_for(const char *typed, size_t length)
{
	char *copy = must(strndup(typed, length)), *name = clean_name(copy);
	struct criterion *criterion = find_criterion(name);

	if (!criterion && *name)
		criterion = add_criterion(name);
	free(name);
	free(copy);
	return criterion;
}

static void take_name(const char *name)
{
	criterion_for(name, strlen(name));
}

int parse_names(const char *text)
{
	gate.names_given = true;
	return parse_metric_list(text, take_name);
}

/* Of two thresholds for the same thing, both hold. */
static bool lower_threshold(double *threshold, const char *text)
{
	char *end;
	double percent = strtod(text, &end);

	if (end == text || end[strspn(end, "%" SPACES)])
		return false;
	if (!isfinite(percent) || percent < 0)
		return false;
	*threshold = fmin(*threshold, percent);
	return true;
}

static bool parse_own_threshold(const char *text, enum direction direction)
{
	const char *equals = strrchr(text, '=');
	struct criterion *criterion;

	if (!equals)
		return false;
	criterion = criterion_for(text, equals - text);
	if (!criterion)
		return false;
	return lower_threshold(&criterion->thresholds[direction], equals + 1);
}

int parse_fail_above(const char *text)
{
	if (lower_threshold(&gate.threshold, text) || parse_own_threshold(text, RISE))
		return 0;
	return usage_error(
		"--fail-above takes a percentage such as 2%% or instructions=0.5%%, not \"%s\"",
		text);
}

int parse_fail_below(const char *text)
{
	if (parse_own_threshold(text, FALL))
		return 0;
	return usage_error("--fail-below takes a percentage such as ipc=2%%, not \"%s\"", text);
}

/* Time sees all, also waiting. The other two are less noisy, for the kernel and for user mode. */
void add_default_criteria(void)
{
	static const char *const names[] = { UPMC_TIME, "task-clock", "cycles" };

	if (gate.names_given)
		return;
	if (gate.nr_criteria && isinf(gate.threshold))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (!find_criterion(names[i]))
			add_criterion(names[i])->by_default = true;
}

/* The default criteria are the last ones. */
void replace_default_criteria(const char *name)
{
	size_t nr_before = gate.nr_criteria;

	while (gate.nr_criteria && gate.criteria[gate.nr_criteria - 1].by_default)
		free(gate.criteria[--gate.nr_criteria].name);
	if (gate.nr_criteria < nr_before && !find_criterion(name))
		add_criterion(name)->by_default = true;
}

static bool has_own_threshold(const struct criterion *criterion, enum direction direction)
{
	return isfinite(criterion->thresholds[direction]);
}

bool has_any_threshold(void)
{
	for (size_t i = 0; i < gate.nr_criteria; i++)
		if (has_own_threshold(&gate.criteria[i], RISE) ||
		    has_own_threshold(&gate.criteria[i], FALL))
			return true;
	return isfinite(gate.threshold);
}

bool applies_to(const struct criterion *criterion, const struct subject *subject)
{
	if (is_usage(criterion->name))
		return subject->kind == KIND_COMMAND;
	if (!criterion->by_default || !strcmp(criterion->name, UPMC_TIME))
		return true;
	if (subject->sides[OLD].nr)
		return find_quantity(&subject->sides[OLD], criterion->name);
	return find_quantity(&subject->sides[NEW], criterion->name);
}

void respell(struct criterion *criterion, const struct subject *subject)
{
	const struct records *old = &subject->sides[OLD];
	const struct upmc_pair *formula;
	const char *name;

	if (!old->nr)
		return;
	formula = find_formula(old->items, criterion->name);
	if (formula)
		name = formula->key;
	else
		name = find_quantity(old, criterion->name);
	if (!name)
		return;
	free(criterion->name);
	criterion->name = must(strdup(name));
}

/* A baseline may be older than the definition that says which way is better. */
static enum upmc_better which_is_better(const struct subject *subject, const char *name)
{
	static const enum side order[] = { NEW, OLD };

	for (size_t i = 0; i < ARRAY_SIZE(order); i++) {
		const struct records *records = &subject->sides[order[i]];
		enum upmc_better better;

		if (!records->nr)
			continue;
		better = upmc_which_is_better(formulas_of(records->items), name);
		if (better != UPMC_BETTER_UNKNOWN)
			return better;
	}
	return UPMC_BETTER_UNKNOWN;
}

/* Gives limits for a change for the worse alone. */
static struct limits one_way(double threshold, enum upmc_better better)
{
	struct limits limits = { .thresholds = { INFINITY, INFINITY }, .better = better };

	limits.thresholds[better == UPMC_BETTER_HIGHER ? FALL : RISE] = threshold;
	limits.fall_may_be_worse = better == UPMC_BETTER_UNKNOWN;
	return limits;
}

/* A metric's only threshold says which way is worse, where its definition does not. */
struct limits limits_of(const struct criterion *criterion, const struct subject *subject)
{
	enum upmc_better better = which_is_better(subject, criterion->name);
	const double *own = criterion->thresholds;
	bool unknown = better == UPMC_BETTER_UNKNOWN;

	if (has_own_threshold(criterion, FALL)) {
		if (unknown && !has_own_threshold(criterion, RISE))
			better = UPMC_BETTER_HIGHER;
		return (struct limits){ .thresholds = { own[RISE], own[FALL] }, .better = better };
	}
	if (has_own_threshold(criterion, RISE))
		return one_way(own[RISE], unknown ? UPMC_BETTER_LOWER : better);
	return one_way(gate.threshold, better);
}
