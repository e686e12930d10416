// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* From a list of events and metrics to a plan. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/locale.h"
#include "base/shield.h"
#include "events/resolve.h"
#include "metrics/expand.h"
#include "metrics/formula.h"
#include "metrics/plan.h"

static const char *const spelled[] = {
	"", [UPMC_EVENT_USER] = ":u", [UPMC_EVENT_KERNEL] = ":k", [UPMC_BOTH_LEVELS] = ":uk"
};

struct planner {
	struct upmc_full_plan *plan;
	struct upmc_definitions all;
	uint64_t unnamed; /* the events that only a metric has asked for */
	char item[UPMC_MAX_LIST_BYTES + 1];
};

/* An event that the list names twice is counted twice, as it is in a set. */
static int add_event(struct planner *planner, const char *name, bool named, uint64_t *unit)
{
	struct upmc_full_plan *plan = planner->plan;
	size_t i = 0;

	while (i < plan->public.nr_events &&
	       !(upmc_same_name(plan->names[i], name) && (!named || planner->unnamed >> i & 1)))
		i++;
	if (i == UPMC_MAX_EVENTS)
		return upmc_fail(-E2BIG, "the list needs more than the limit of %d events",
				 UPMC_MAX_EVENTS);
	if (i == plan->public.nr_events) {
		plan->names[plan->public.nr_events++] = strdup(name);
		planner->unnamed |= 1ULL << i;
	}
	planner->unnamed &= ~((uint64_t)named << i);
	*unit |= 1ULL << i;
	return plan->names[i] ? 0 : upmc_no_memory();
}

static int add_events(struct planner *planner, const char *item)
{
	struct upmc_full_plan *plan = planner->plan;
	char **names;
	int nr = upmc_events_split(item, &names), err = nr < 0 ? nr : 0;

	for (int i = 0; !err && i < nr; i++) {
		uint64_t unit = 0;

		err = add_event(planner, names[i], true, &unit);
		if (!err)
			plan->units[plan->nr_units++] = unit;
	}
	free(names);
	return err;
}

static int add_formula(struct planner *planner, const char *name, const char *levels,
		       struct upmc_expansion *expansion)
{
	struct upmc_full_plan *plan = planner->plan;
	struct upmc_pair *pair = &plan->formulas[plan->nr_formulas];
	char key[UPMC_MAX_NAME + 1];
	uint64_t unit = 0;
	int err = 0;

	snprintf(key, sizeof(key), "%s%s", name, levels);
	for (const struct upmc_pair *old = plan->formulas; old < pair; old++)
		if (upmc_same_name(old->key, key))
			return strcmp(old->value, expansion->formula) ?
				       upmc_fail(-EINVAL, "the list has two formulas for \"%s\"",
						 key) :
				       0;
	if (plan->nr_formulas == UPMC_MAX_FORMULAS)
		return upmc_fail(-E2BIG, "the list has more than the limit of %d metrics",
				 UPMC_MAX_FORMULAS);
	for (size_t i = 0; !err && i < expansion->nr_events; i++)
		err = add_event(planner, expansion->events[i], false, &unit);
	plan->units[plan->nr_units++] = unit;
	*pair = (struct upmc_pair){ .key = strdup(key), .value = expansion->formula };
	expansion->formula = NULL;
	*(plan->nr_formulas++ ? &pair[-1].next : &plan->public.formulas) = pair;
	return err ?: pair->key ? 0 : upmc_no_memory();
}

/* The message lists the metrics and groups that this CPU does have. */
static int fail_absent(struct planner *planner, const char *name, const char *levels)
{
	char reason[UPMC_ERRMSG_SIZE / 2], offer[UPMC_ERRMSG_SIZE / 2] = " ",
								    word[UPMC_MAX_NAME + 4];
	struct upmc_definitions *all = &planner->all;

	/* A program asks for many of PAPI's presets, and has no use for an offer. */
	if (upmc_same_start(name, "PAPI_", strlen("PAPI_")))
		return -EOPNOTSUPP;
	snprintf(reason, sizeof(reason), "%s", upmc_errmsg());
	for (const struct upmc_definition *item = all->items; item < all->items + all->nr; item++) {
		struct upmc_expansion expansion = { 0 };

		snprintf(word, sizeof(word), " %.*s,", (int)strcspn(item->name, "."), item->name);
		if (!strstr(offer, word) && strncmp(word, " PAPI_", 6) != 0 &&
		    upmc_definition_is_offered(all, item) &&
		    !upmc_expand_definition(&expansion, all, item, levels))
			strncat(offer, word, sizeof(offer) - strlen(offer) - 1);
		upmc_expansion_free(&expansion);
	}
	offer[strlen(offer) - 1] = '\0';
	return upmc_fail(-EOPNOTSUPP, "this CPU lacks the metric \"%.100s\", and has%s: %s", name,
			 *offer ? offer + 1 : " none", reason);
}

/* A group is those of its metrics that this CPU has. Returns UPMC_NO_MATCH if @name is neither. */
static int add_metrics(struct planner *planner, const char *name, const char *levels)
{
	struct upmc_definitions *all = &planner->all;
	bool known = false, added = false;
	int err = 0;

	for (const struct upmc_definition *item = all->items; !err && item < all->items + all->nr;
	     item++) {
		struct upmc_expansion expansion;

		if (!upmc_definition_is_in(item, name))
			continue;
		if (!known)
			upmc_set_errmsg("upmc has no formula for it on this CPU");
		known = true;
		if (!upmc_definition_is_offered(all, item))
			continue;
		err = upmc_expand_definition(&expansion, all, item, levels);
		if (err && err != -EOPNOTSUPP)
			upmc_set_errmsg("in the metric \"%.100s\": %s", item->name, upmc_errmsg());
		added |= !err;
		err = err == -EOPNOTSUPP ? 0 :
		      err		 ?:
					   add_formula(planner, item->name, levels, &expansion);
		upmc_expansion_free(&expansion);
	}
	return err ?: added ? 0 : known ? fail_absent(planner, name, levels) : UPMC_NO_MATCH;
}

static int add_item(struct planner *planner, char *item)
{
	char *end = strchr(item, '\0');
	const char *levels = spelled[upmc_take_levels(item, &end)];
	char suffix = *end;
	int err;

	*end = '\0';
	err = add_metrics(planner, item, levels);
	*end = suffix;
	return err == UPMC_NO_MATCH ? add_events(planner, item) : err;
}

/* Gives the length of the name if NAME=FORMULA starts at @text, else 0. */
static size_t defined_length(const char *text)
{
	size_t length = 0;

	while (text[length] == '-' ||
	       (upmc_is_name_character(text[length]) && !strchr(".:", text[length])))
		length++;
	return text[length + strspn(text + length, " \t")] == '=' ? length : 0;
}

/* The items after it may use a definition by its name. */
static int add_definition(struct planner *planner, const char **text, size_t length)
{
	struct upmc_expansion expansion = { 0 };
	struct upmc_definition *item;
	char *name = planner->item;
	int err;

	snprintf(name, sizeof(planner->item), "%.*s", (int)length, *text);
	*text = strchr(*text, '=') + 1;
	if (length > UPMC_MAX_NAME || upmc_same_name(name, UPMC_TIME))
		return upmc_fail(-EINVAL, "a metric cannot be named \"%.100s\"", name);
	err = upmc_expand_text(&expansion, &planner->all, text, "");
	if (!err && **text && !strchr(",;\r\n\"'", **text) && !strchr(" \t", (*text)[-1]))
		err = upmc_fail(-EINVAL, "expected an operator at \"%.40s\"", *text);
	if (err)
		upmc_set_errmsg("in the metric \"%.100s\": %s", name, upmc_errmsg());
	err = err ?: add_formula(planner, name, "", &expansion);
	upmc_expansion_free(&expansion);

	item = err ? NULL :
		     reallocarray(planner->all.items, 2 * (planner->all.nr + 1), sizeof(*item));
	if (!item)
		return err ?: upmc_no_memory();
	memmove(item + 1, item, planner->all.nr++ * sizeof(*item));
	planner->all.items = item;
	for (const struct upmc_pair *pair = planner->plan->public.formulas; pair; pair = pair->next)
		if (upmc_same_name(pair->key, name))
			*item = (struct upmc_definition){ .name = pair->key,
							  .formula = pair->value };
	return 0;
}

static int join_events(struct upmc_full_plan *plan)
{
	size_t size = 1;
	char *end;

	for (size_t i = 0; i < plan->public.nr_events; i++)
		size += strlen(plan->names[i]) + 1;
	end = calloc(1, size);
	plan->public.events = end;
	plan->public.names = (const char *const *)plan->names;
	for (size_t i = 0; end && i < plan->public.nr_events; i++)
		end = stpcpy(stpcpy(end, i ? "," : ""), plan->names[i]);
	return end ? 0 : upmc_no_memory();
}

static int make_plan(struct planner *planner, const char *list)
{
	const char *text = list;
	int err = upmc_definitions_open(&planner->all);

	if (!err && strnlen(list, UPMC_MAX_LIST_BYTES + 1) > UPMC_MAX_LIST_BYTES)
		return add_events(planner, list);
	while (!err && *(text += strspn(text, " \t\"'"))) {
		if (defined_length(text))
			err = add_definition(planner, &text, defined_length(text));
		else
			err = upmc_event_list_next(list, &text, planner->item) ?:
				      *planner->item ? add_item(planner, planner->item) :
						       0;
	}
	/* The errors of an empty list, and of one that is too long, are those of upmc_open(). */
	return err				?:
		       !planner->plan->nr_units ? add_events(planner, "") :
						  join_events(planner->plan);
}

int upmc_plan_open(struct upmc_plan **plan, const char *list)
{
	struct planner *planner;
	int err;

	*plan = NULL;
	upmc_shield();
	planner = calloc(1, sizeof(*planner));
	if (planner)
		planner->plan = calloc(1, sizeof(*planner->plan));
	err = planner && planner->plan ? make_plan(planner, list ?: "") : upmc_no_memory();
	if (!err)
		*plan = &planner->plan->public;
	else if (planner)
		upmc_plan_close((struct upmc_plan *)planner->plan);
	if (planner)
		upmc_definitions_close(&planner->all);
	free(planner);
	upmc_unshield();
	return err;
}

int upmc_plan_of_definition(struct upmc_plan **plan, struct upmc_definitions *all,
			    const struct upmc_definition *item, uint32_t levels)
{
	struct planner planner = { .plan = calloc(1, sizeof(*planner.plan)) };
	struct upmc_expansion expansion;
	int err;

	if (!planner.plan)
		return upmc_no_memory();
	err = upmc_expand_definition(&expansion, all, item, spelled[levels]);
	if (!err)
		err = add_formula(&planner, item->name, spelled[levels], &expansion);
	if (!err)
		err = join_events(planner.plan);
	upmc_expansion_free(&expansion);
	if (err)
		upmc_plan_close(&planner.plan->public);
	else
		*plan = &planner.plan->public;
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
