// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* From a list of events and metrics to a plan. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/locale.h"
#include "base/shield.h"
#include "events/modifiers.h"
#include "events/resolve.h"
#include "metrics/expand.h"
#include "metrics/lines.h"
#include "metrics/parser.h"
#include "metrics/plan.h"
#include "metrics/typo.h"
#include "text/better.h"

#define HALF_A_MESSAGE (UPMC_ERRMSG_SIZE / 2)

static const char *const suffix_of_levels[] = {
	[0] = "",
	[UPMC_EVENT_USER] = ":u",
	[UPMC_EVENT_KERNEL] = ":k",
	[UPMC_EVENT_USER | UPMC_EVENT_KERNEL] = ":uk",
};

struct planner {
	struct upmc_full_plan *plan;
	struct upmc_definitions all;
	typeof(upmc_expand_definition) *expand; /* for the metrics that the list names */
	uint64_t listed; /* the events that the list itself has named, as bits */
	char item[UPMC_MAX_LIST_BYTES + 1];
};

/* Whether two names that are the same but for letter case have perf's :h and :H in one place. */
static bool differ_in_h(const char *a, const char *b)
{
	for (; *a; a++, b++)
		if (*a != *b && (*a == 'h' || *a == 'H'))
			return true;
	return false;
}

/* Gives the bit of an event of this name that is not among @taken, and adds one if need be. */
static int find_or_add_event(struct upmc_full_plan *plan, const char *name, uint64_t taken,
			     uint64_t *bit)
{
	size_t nr = plan->public.nr_events;

	for (size_t i = 0; i < nr; i++) {
		*bit = 1ULL << i;
		if (!upmc_same_name(plan->names[i], name))
			continue;
		if (differ_in_h(plan->names[i], name))
			return upmc_fail(
				-EINVAL,
				"formulas and results would not tell \"%.100s\" from \"%.100s\"; drop the h, which k implies",
				plan->names[i], name);
		if (!(taken & *bit))
			return 0;
	}
	if (nr == UPMC_MAX_EVENTS)
		return upmc_fail(-E2BIG, "the list needs more than the limit of %d events",
				 UPMC_MAX_EVENTS);
	plan->names[nr] = strdup(name);
	if (!plan->names[nr])
		return upmc_no_memory();
	plan->public.nr_events++;
	*bit = 1ULL << nr;
	return 0;
}

/* An event that the list names twice is counted twice, as it is in a set. */
static int add_events(struct planner *planner, const char *events)
{
	struct upmc_full_plan *plan = planner->plan;
	char **names;
	int nr = upmc_events_split(events, &names);
	int err = 0;

	if (nr < 0)
		return nr;
	for (int i = 0; i < nr; i++) {
		uint64_t bit;

		err = upmc_check_typo(&planner->all, names[i]);
		if (err)
			break;
		err = find_or_add_event(plan, names[i], planner->listed, &bit);
		if (err)
			break;
		planner->listed |= bit;
		plan->needs[plan->nr_items++] = bit;
	}
	free(names);
	return err;
}

static struct upmc_pair *find_formula(struct upmc_full_plan *plan, const char *key)
{
	for (size_t i = 0; i < plan->nr_formulas; i++)
		if (upmc_same_name(plan->formulas[i].key, key))
			return &plan->formulas[i];
	return NULL;
}

/* A list may have a metric twice, if the two do not contradict each other. */
static int repeat_formula(struct upmc_pair *old, const struct upmc_expansion *expansion)
{
	if (strcmp(old->value, expansion->formula) != 0)
		return upmc_fail(-EINVAL, "the list has two formulas for \"%s\"", old->key);
	if (old->better && expansion->better && old->better != expansion->better)
		return upmc_fail(-EINVAL, "the list has \"%s\" as better both higher and lower",
				 old->key);
	old->better = old->better ?: expansion->better;
	return 0;
}

/* The plan takes the expansion's formula, unless it has that metric already. */
static int add_formula(struct upmc_full_plan *plan, const char *name, const char *levels,
		       struct upmc_expansion *expansion)
{
	struct upmc_pair *pair = &plan->formulas[plan->nr_formulas];
	struct upmc_pair *old;
	char key[UPMC_MAX_NAME + 1];
	uint64_t needs = 0;

	snprintf(key, sizeof(key), "%s%s", name, levels);
	old = find_formula(plan, key);
	if (old)
		return repeat_formula(old, expansion);
	if (plan->nr_formulas == UPMC_MAX_FORMULAS)
		return upmc_fail(-E2BIG, "the list has more than the limit of %d metrics",
				 UPMC_MAX_FORMULAS);
	for (size_t i = 0; i < expansion->nr_events; i++) {
		uint64_t bit;
		int err = find_or_add_event(plan, expansion->events[i], 0, &bit);

		if (err)
			return err;
		needs |= bit;
	}

	pair->key = strdup(key);
	if (!pair->key)
		return upmc_no_memory();
	pair->value = expansion->formula;
	pair->better = expansion->better;
	expansion->formula = NULL;
	if (plan->nr_formulas)
		pair[-1].next = pair;
	else
		plan->public.formulas = pair;
	plan->nr_formulas++;
	plan->needs[plan->nr_items++] = needs;
	return 0;
}

static bool is_preset(const char *name)
{
	return upmc_same_start(name, "PAPI_", strlen("PAPI_"));
}

/* Writes the metrics and groups that this CPU has, each as " NAME,", as far as there is room. */
static void list_available(char list[HALF_A_MESSAGE], struct upmc_definitions *all,
			   const char *levels)
{
	*list = '\0';
	upmc_for_each_definition(item, &all->index) {
		struct upmc_expansion expansion;
		char word[UPMC_MAX_NAME + 4];

		snprintf(word, sizeof(word), " %.*s,", (int)strcspn(item->name, "."), item->name);
		if (strstr(list, word) || is_preset(item->name) ||
		    !upmc_definition_is_offered(all, item))
			continue;
		if (upmc_expand_definition(&expansion, all, item, levels) == 0)
			strncat(list, word, HALF_A_MESSAGE - strlen(list) - 1);
		upmc_expansion_free(&expansion);
	}
}

/* upmc_errmsg() has the reason. This adds what the user could ask for instead. */
static int fail_absent(struct upmc_definitions *all, const char *name, const char *levels)
{
	char reason[HALF_A_MESSAGE], available[HALF_A_MESSAGE];

	/* A program asks for many of PAPI's presets, and has no use for that list. */
	if (is_preset(name))
		return -EOPNOTSUPP;
	snprintf(reason, sizeof(reason), "%s", upmc_errmsg());
	list_available(available, all, levels);
	if (*available)
		available[strlen(available) - 1] = '\0';
	return upmc_fail(-EOPNOTSUPP, "this CPU lacks the metric \"%.100s\", and has%s: %s", name,
			 *available ? available : " none", reason);
}

static int fail_in_metric(int err, const char *name)
{
	return upmc_fail(err, "in the metric \"%.100s\": %s", name, upmc_errmsg());
}

/* Returns -EOPNOTSUPP, and leaves the plan as it was, if this CPU lacks the metric. */
static int add_metric(struct planner *planner, const struct upmc_definition *item,
		      const char *levels)
{
	struct upmc_expansion expansion;
	int err = planner->expand(&expansion, &planner->all, item, levels);

	if (!err)
		err = add_formula(planner->plan, item->name, levels, &expansion);
	else if (err != -EOPNOTSUPP)
		err = fail_in_metric(err, item->name);
	upmc_expansion_free(&expansion);
	return err;
}

/* Adds the metric @name, or those of the group @name that this CPU has. */
static int add_metrics(struct planner *planner, const char *name, const char *levels)
{
	struct upmc_definitions *all = &planner->all;
	bool offered = false, added = false;

	upmc_for_each_in_chain(item, &all->index, name, strlen(name)) {
		int err;

		if (!upmc_definition_is_in(item, name) || !upmc_definition_is_offered(all, item))
			continue;
		offered = true;
		err = add_metric(planner, item, levels);
		if (err == -EOPNOTSUPP)
			continue;
		if (err)
			return err;
		added = true;
	}
	if (!offered)
		upmc_set_errmsg("upmc has no formula for it on this CPU");
	if (!added)
		return fail_absent(all, name, levels);
	return 0;
}

static bool is_metric_or_group(const struct upmc_definitions *all, const char *name)
{
	upmc_for_each_in_chain(item, &all->index, name, strlen(name))
		if (upmc_definition_is_in(item, name))
			return true;
	return false;
}

/* Adds the event, the events in braces, the metric or the group at *@text, and moves past it. */
static int add_named(struct planner *planner, const char *list, const char **text)
{
	char *name = planner->item, *end, after_name;
	const char *levels;
	int err = upmc_event_list_next(list, text, name);

	if (err || !*name)
		return err;
	end = strchr(name, '\0');
	levels = suffix_of_levels[upmc_take_levels(name, &end)];
	after_name = *end;
	*end = '\0';
	if (is_metric_or_group(&planner->all, name))
		return add_metrics(planner, name, levels);
	/* An event keeps its modifiers. */
	*end = after_name;
	return add_events(planner, name);
}

/*
 * perf lets a dot stand before a modifier, as in uops_issued.any.cmask=1. So a name with dots and a
 * number after it are an event if the name ends with a modifier, or has a dot before a mask too.
 */
static bool is_modified_event(const char *name, size_t length, const char *value)
{
	const char *dot = memrchr(name, '.', length);
	char part[16];

	value += strspn(value, " \t");
	if (!dot || !strspn(value, "0123456789"))
		return false;
	value += strspn(value, "0123456789abcdefxABCDEFX");
	value += strspn(value, " \t");
	if (strspn(value, "+-*/"))
		return false;
	if (memchr(name, '.', dot - name))
		return true;
	snprintf(part, sizeof(part), "%.*s", (int)(name + length - dot - 1), dot + 1);
	upmc_lower_all(part);
	return upmc_find_modifier(part) || !part[strspn(part, "uk")];
}

/* Gives the length of the name if NAME=FORMULA starts at @text, else 0. */
static size_t defined_length(const char *text)
{
	size_t length = upmc_defined_name_length(text);
	const char *sign = text + length + strspn(text + length, " \t");

	if (*sign != '=' || is_modified_event(text, length, sign + 1))
		return 0;
	return length;
}

/* Whether the list ends at @text, or has a separator there or a blank just before. */
static bool ends_item(const char *text)
{
	return !*text || strchr(",;\r\n\"'", *text) || strchr(" \t", text[-1]);
}

/* Adds the NAME=FORMULA at *@text, and moves past it. The items after it may use that name. */
static int add_definition(struct planner *planner, const char **text, enum upmc_better better)
{
	size_t length = defined_length(*text);
	struct upmc_expansion expansion;
	char *name = planner->item;
	int err;

	snprintf(name, sizeof(planner->item), "%.*s", (int)length, *text);
	if (length > UPMC_MAX_NAME || upmc_same_name(name, UPMC_TIME))
		return upmc_fail(-EINVAL, "a metric cannot be named \"%.100s\"", name);

	*text = strchr(*text, '=') + 1;
	err = upmc_expand_text(&expansion, &planner->all, text, "");
	expansion.better = better ?: expansion.better;
	if (!err && !ends_item(*text))
		err = upmc_fail(-EINVAL, "expected an operator at \"%.40s\"", *text);
	if (err)
		err = fail_in_metric(err, name);
	else
		err = add_formula(planner->plan, name, "", &expansion);
	upmc_expansion_free(&expansion);
	if (err)
		return err;
	return upmc_definitions_prepend(&planner->all, find_formula(planner->plan, name));
}

/* Adds whatever is at *@text, and moves past it. */
static int add_item(struct planner *planner, const char *list, const char **text)
{
	const char *rest = *text;
	enum upmc_better better = upmc_take_better(&rest);
	const char *word = upmc_better_word(better);

	if (defined_length(*text))
		return add_definition(planner, text, UPMC_BETTER_UNKNOWN);
	/* A blank also separates two items, of which the first may be a metric named "higher". */
	if (!word || is_metric_or_group(&planner->all, word))
		return add_named(planner, list, text);
	if (!defined_length(rest))
		return upmc_fail(-EINVAL, "expected NAME = FORMULA after \"%s\", at \"%.40s\"",
				 word, rest);
	*text = rest;
	return add_definition(planner, text, better);
}

static int join_events(struct upmc_full_plan *plan)
{
	size_t size = 1;
	char *end;

	for (size_t i = 0; i < plan->public.nr_events; i++)
		size += strlen(plan->names[i]) + 1;
	end = calloc(1, size);
	if (!end)
		return upmc_no_memory();
	plan->public.events = end;
	plan->public.names = (const char *const *)plan->names;
	for (size_t i = 0; i < plan->public.nr_events; i++) {
		if (i)
			*end++ = ',';
		end = stpcpy(end, plan->names[i]);
	}
	return 0;
}

/* A list that is too long, or empty, is handed on as events, to get the error of upmc_open(). */
static int read_list(struct planner *planner, const char *list)
{
	const char *text = list;
	int err = upmc_definitions_open(&planner->all);

	if (err)
		return err;
	if (strnlen(list, UPMC_MAX_LIST_BYTES + 1) > UPMC_MAX_LIST_BYTES)
		return add_events(planner, list);
	for (;;) {
		text += strspn(text, " \t\"'");
		if (!*text)
			break;
		err = add_item(planner, list, &text);
		if (err)
			return err;
	}
	if (!planner->plan->nr_items)
		return add_events(planner, "");
	return join_events(planner->plan);
}

static int plan_list(struct upmc_full_plan *plan, const char *list,
		     typeof(upmc_expand_definition) *expand)
{
	struct planner *planner = calloc(1, sizeof(*planner));
	int err;

	if (!planner)
		return upmc_no_memory();
	planner->plan = plan;
	planner->expand = expand;
	err = read_list(planner, list);
	upmc_definitions_close(&planner->all);
	free(planner);
	return err;
}

static int plan_definition(struct upmc_full_plan *plan, struct upmc_definitions *all,
			   const struct upmc_definition *item, const char *levels)
{
	struct upmc_expansion expansion;
	int err = upmc_expand_definition(&expansion, all, item, levels);

	if (!err)
		err = add_formula(plan, item->name, levels, &expansion);
	upmc_expansion_free(&expansion);
	if (err)
		return err;
	return join_events(plan);
}

static int open_plan(struct upmc_plan **plan, const char *list,
		     typeof(upmc_expand_definition) *expand)
{
	struct upmc_full_plan *full = calloc(1, sizeof(*full));
	int err;

	*plan = NULL;
	if (!full)
		return upmc_no_memory();
	err = plan_list(full, list, expand);
	if (err)
		upmc_plan_close(&full->public);
	else
		*plan = &full->public;
	return err;
}

int upmc_plan_open(struct upmc_plan **plan, const char *list)
{
	int err;

	upmc_shield();
	err = open_plan(plan, list ?: "", upmc_expand_definition);
	upmc_unshield();
	return err;
}

int upmc_plan_open_untried(struct upmc_plan **plan, const char *list)
{
	return open_plan(plan, list, upmc_expand_untried);
}

int upmc_plan_of_definition(struct upmc_plan **plan, struct upmc_definitions *all,
			    const struct upmc_definition *item, uint32_t levels)
{
	struct upmc_full_plan *full = calloc(1, sizeof(*full));
	int err;

	*plan = NULL;
	if (!full)
		return upmc_no_memory();
	err = plan_definition(full, all, item, suffix_of_levels[levels]);
	if (err)
		upmc_plan_close(&full->public);
	else
		*plan = &full->public;
	return err;
}

void upmc_plan_close(struct upmc_plan *plan)
{
	struct upmc_full_plan *full = (struct upmc_full_plan *)plan;

	if (!plan)
		return;
	for (size_t i = 0; i < plan->nr_events; i++)
		free(full->names[i]);
	for (size_t i = 0; i < full->nr_formulas; i++) {
		free((char *)full->formulas[i].key);
		free((char *)full->formulas[i].value);
	}
	free((char *)plan->events);
	free(full);
}
