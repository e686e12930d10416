// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* From PAPI_EVENTS to the events that every thread counts. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/locale.h"
#include "papi/hl.h"
#include "papi/presets.h"
#include "papi/set.h"
#include "papi/state.h"

#define DEFAULT_EVENT "PAPI_TOT_CYC"

struct papi_events upmc_papi_events;

static const char *explain(int err)
{
	switch (err) {
	case -ENODATA:
		return "upmc has no formula for it";
	case -EDOM:
		return "its formula is not a sum of whole multiples of events";
	case -ENOMEM:
		return "out of memory";
	default:
		return upmc_errmsg();
	}
}

static void describe(const char *label, const struct papi_group *group, struct upmc_set *set)
{
	for (unsigned int i = 0; i < group->nr_events; i++) {
		int factor = group->factors[group->nr - 1][i];

		if (factor == 1)
			upmc_papi_info("%s counts %s (back end: %s)", label,
				       upmc_event_resolved(set, i), upmc_backend(set));
		else if (factor)
			upmc_papi_info("%s counts %s times %d (back end: %s)", label,
				       upmc_event_resolved(set, i), factor, upmc_backend(set));
	}
}

/* Adds a member to @group, and opens the group to see that it still fits. */
static int add_member(struct papi_group *group, const char *label, const char *name)
{
	struct upmc_set *set;
	int err = upmc_papi_group_add(group, name);

	if (err)
		return err;
	err = upmc_papi_group_open(group, &set, UPMC_STOPPED);
	/* The trial finds out whether the CPU lacks an event, which is the better reason. */
	if (err && upmc_papi_group_try(group) == -EOPNOTSUPP)
		return -EOPNOTSUPP;
	if (err)
		return err;
	describe(label, group, set);
	upmc_close(set);
	return 0;
}

/* Appends an event if it can be counted beside the others. Returns why not, or NULL. */
static const char *append(const char *label, const char *name, bool instant)
{
	struct papi_events *events = &upmc_papi_events;
	unsigned int nr = events->group.nr;
	int err;

	for (unsigned int i = 0; i < nr; i++)
		if (upmc_same_name(events->labels[i], label))
			return "it is in the list twice";
	if (nr == UPMC_MAX_EVENTS)
		return "the list is too long";
	events->labels[nr] = strdup(label);
	if (!events->labels[nr])
		return explain(-ENOMEM);
	events->instant[nr] = instant;
	err = add_member(&events->group, label, name);
	if (err) {
		upmc_papi_group_truncate(&events->group, nr);
		free(events->labels[nr]);
		return explain(err);
	}
	return NULL;
}

static void add_event(const char *name, bool instant)
{
	const struct papi_preset *preset = upmc_papi_preset(upmc_papi_preset_code(name));
	const char *label = name, *objection;

	if (preset)
		label = preset->name;
	else if (strcmp(name, "cycles") == 0)
		label = "perf::cycles"; /* a record has a key "cycles" already */

	if (!preset && upmc_same_start(name, "PAPI_", strlen("PAPI_")))
		objection = "it is no preset of PAPI's";
	else
		objection = append(label, name, instant);
	if (objection)
		upmc_papi_warn(label, "is dropped: %s", objection);
}

/* As strsep(), but a comma between slashes belongs to its event. */
static char *next_item(char **rest)
{
	char *item = *rest, *end;

	if (!item)
		return NULL;
	for (end = item; *end && !strchr(",;\r\n", *end); end++)
		if (*end == '/' && strchr(end + 1, '/'))
			end = strchr(end + 1, '/');
	*rest = *end ? end + 1 : NULL;
	*end = '\0';
	return item;
}

static bool cut_suffix(char *item, const char *suffix)
{
	char *equals = strrchr(item, '=');

	if (!equals || !upmc_same_name(equals, suffix))
		return false;
	*equals = '\0';
	return true;
}

/* Cuts off "=delta" or "=instant", and gives whether it was the latter. */
static bool cut_type(char *item)
{
	if (cut_suffix(item, "=delta"))
		return false;
	return cut_suffix(item, "=instant");
}

static void remove_blanks(char *text)
{
	char *out = text;

	for (; *text; text++)
		if (!strchr(" \t\"'", *text))
			*out++ = *text;
	*out = '\0';
}

void upmc_papi_choose_events(void)
{
	char *text = strdup(getenv("PAPI_EVENTS") ?: ""), *rest = text, *item;
	bool asked = false;

	upmc_papi_free_counters();
	upmc_papi_events.group.domain = upmc_papi_default_domain;
	if (getenv("PAPI_MULTIPLEX"))
		upmc_papi_warn(NULL, "PAPI_MULTIPLEX is ignored: upmc gives counts, not estimates");
	if (text)
		remove_blanks(text);
	while ((item = next_item(&rest))) {
		bool instant;

		if (!*item)
			continue;
		asked = true;
		instant = cut_type(item);
		add_event(item, instant);
	}
	free(text);

	if (!upmc_papi_events.group.nr) {
		if (asked)
			upmc_papi_warn(NULL,
				       "nothing is left of PAPI_EVENTS; trying " DEFAULT_EVENT);
		add_event(DEFAULT_EVENT, false);
	}
	if (!upmc_papi_events.group.nr)
		upmc_papi_warn(NULL, "regions record time alone");
}
