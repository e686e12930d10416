// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <upmc/events.h>
#include <upmc/metrics.h>

#include "base/error.h"
#include "base/locale.h"
#include "base/shield.h"
#include "metrics/linear.h"
#include "papi/group.h"
#include "papi/presets.h"

static int append_event(struct papi_group *group, const char *event)
{
	size_t used = strlen(group->list ?: "");
	char *copy, *list;

	if (group->nr_events == UPMC_MAX_EVENTS)
		return -E2BIG;
	copy = strdup(event);
	if (!copy)
		return -ENOMEM;
	list = realloc(group->list, used + strlen(event) + sizeof(","));
	if (!list) {
		free(copy);
		return -ENOMEM;
	}
	stpcpy(stpcpy(list + used, event), ",");
	group->list = list;
	group->events[group->nr_events++] = copy;
	return 0;
}

/* Makes a multiple of @event a part of the newest member. */
static int add_term(struct papi_group *group, const char *event, int factor)
{
	unsigned int i = 0;

	while (i < group->nr_events && !upmc_same_name(group->events[i], event))
		i++;
	if (i == group->nr_events) {
		int err = append_event(group, event);

		if (err)
			return err;
	}
	group->factors[group->nr - 1][i] = (int16_t)factor;
	return 0;
}

/* A read cannot afford to evaluate a formula, so a preset becomes a row of factors. */
static int add_formula(struct papi_group *group, const struct upmc_plan *plan,
		       const double *factors)
{
	for (size_t i = 0; i < plan->nr_events; i++) {
		double factor = factors[i];
		int err;

		if (factor != trunc(factor) || factor == 0 || fabs(factor) > INT16_MAX)
			return -EDOM;
		err = add_term(group, plan->names[i], (int)factor);
		if (err)
			return err;
	}
	return 0;
}

static int add_preset(struct papi_group *group, const char *name)
{
	double factors[UPMC_MAX_EVENTS];
	struct upmc_plan *plan;
	int err = upmc_linear_plan(&plan, factors, name);

	/* A preset that has no formula on any CPU is not even a name to upmc. */
	if (err == -ENOENT)
		return -ENODATA;
	if (err)
		return err;
	err = add_formula(group, plan, factors);
	upmc_plan_close(plan);
	return err;
}

const char *upmc_papi_strip_component(const char *name)
{
	static const char prefix[] = PAPI_COMPONENT_NAME ":::";

	if (upmc_same_start(name, prefix, strlen(prefix)))
		return name + strlen(prefix);
	return name;
}

/* If a name gives a value to one of u and k, PAPI takes the other from the domain. */
static const char *other_level(const struct papi_group *group, const char *name)
{
	bool has_user = strcasestr(name, ":u="), has_kernel = strcasestr(name, ":k=");

	if (has_user == has_kernel)
		return "";
	if (has_user && group->domain & PAPI_DOM_KERNEL)
		return ":k=1";
	if (has_user)
		return ":k=0";
	if (group->domain & PAPI_DOM_USER)
		return ":u=1";
	return ":u=0";
}

static int add_native(struct papi_group *group, const char *name)
{
	struct upmc_encoding encoding = { .size = sizeof(encoding) };
	char *event;
	int err;

	if (asprintf(&event, "%s%s", name, other_level(group, name)) < 0)
		return -ENOMEM;
	err = upmc_event_encode(event, &encoding);
	if (!err)
		err = add_term(group, event, 1);
	free(event);
	return err;
}

static bool is_derived(const struct papi_group *group)
{
	if (group->nr != group->nr_events)
		return true;
	for (unsigned int i = 0; i < group->nr; i++)
		for (unsigned int event = 0; event < group->nr_events; event++)
			if (group->factors[i][event] != (event == i ? 1 : 0))
				return true;
	return false;
}

int upmc_papi_group_add(struct papi_group *group, const char *name)
{
	int err;

	if (group->nr == UPMC_MAX_EVENTS)
		return -E2BIG;
	memset(group->factors[group->nr], 0, sizeof(*group->factors));
	group->nr++;
	if (upmc_papi_preset_code(name))
		err = add_preset(group, name);
	else
		err = add_native(group, upmc_papi_strip_component(name));
	group->derived = is_derived(group);
	return err;
}

static bool is_needed(const struct papi_group *group, unsigned int event)
{
	for (unsigned int i = 0; i < group->nr; i++)
		if (group->factors[i][event])
			return true;
	return false;
}

void upmc_papi_group_truncate(struct papi_group *group, unsigned int nr)
{
	group->nr = nr;
	while (group->nr_events && !is_needed(group, group->nr_events - 1)) {
		char *event = group->events[--group->nr_events];

		group->list[strlen(group->list) - strlen(event) - 1] = '\0';
		free(event);
	}
	if (!group->nr_events) {
		free(group->list);
		group->list = NULL;
	}
	group->derived = is_derived(group);
}

static int open_list(const struct papi_group *group, struct upmc_set **set, const char *list,
		     uint32_t flags)
{
	struct upmc_opts opts = { .size = sizeof(opts), .flags = flags };

	if (group->domain & PAPI_DOM_KERNEL)
		opts.flags |= UPMC_KERNEL;
	if (!(group->domain & PAPI_DOM_USER))
		opts.flags |= UPMC_NO_USER;
	if (group->inherits)
		opts.flags |= UPMC_INHERIT;
	return upmc_open(set, list, &opts);
}

int upmc_papi_group_open(const struct papi_group *group, struct upmc_set **set, uint32_t flags)
{
	return open_list(group, set, group->list, flags);
}

static int try_list(const struct papi_group *group, const char *list)
{
	struct upmc_set *set;
	int err;

	/* One shield around both calls takes half the system calls of one for each. */
	upmc_shield();
	err = open_list(group, &set, list, UPMC_STOPPED);
	upmc_close(set);
	upmc_unshield();
	return err;
}

/* Whether this CPU lacks an event of the newest member. If not, the error message stays. */
static bool lacks_newest(const struct papi_group *group)
{
	char message[UPMC_ERRMSG_SIZE];

	snprintf(message, sizeof(message), "%s", upmc_errmsg());
	for (unsigned int i = 0; i < group->nr_events; i++)
		if (group->factors[group->nr - 1][i] &&
		    try_list(group, group->events[i]) == -EOPNOTSUPP)
			return true;
	upmc_set_errmsg("%s", message);
	return false;
}

int upmc_papi_group_try(const struct papi_group *group)
{
	int err = try_list(group, group->list);

	/* An open stops at its first obstacle, so a want of counters can hide a lacking event. */
	if (err && group->nr_events > 1 && lacks_newest(group))
		return -EOPNOTSUPP;
	return err;
}

void upmc_papi_group_derive(const struct papi_group *group, const uint64_t *counts,
			    uint64_t *values)
{
	for (unsigned int i = 0; i < group->nr; i++) {
		values[i] = 0;
		for (unsigned int event = 0; event < group->nr_events; event++)
			values[i] += counts[event] * (uint64_t)(int64_t)group->factors[i][event];
	}
}
