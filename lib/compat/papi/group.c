// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <upmc/events.h>
#include <upmc/metrics.h>

#include "base/locale.h"
#include "metrics/linear.h"
#include "papi/group.h"
#include "papi/presets.h"

static int add_term(struct papi_group *group, const char *event, int factor)
{
	unsigned int i = 0;

	while (i < group->nr_events && !upmc_same_name(group->events[i], event))
		i++;
	if (i == UPMC_MAX_EVENTS)
		return -E2BIG;
	if (i == group->nr_events) {
		char *list;

		if (asprintf(&list, "%s%s,", group->list ?: "", event) < 0)
			return -ENOMEM;
		group->events[i] = strdup(event);
		if (!group->events[i]) {
			free(list);
			return -ENOMEM;
		}
		free(group->list);
		group->list = list;
		group->nr_events++;
	}
	group->factors[group->nr - 1][i] = (int16_t)factor;
	return 0;
}

/* A read cannot afford to evaluate a formula, so a preset becomes a row of factors. */
static int add_formula(struct papi_group *group, const struct upmc_plan *plan)
{
	double factors[UPMC_MAX_EVENTS];
	int err = upmc_linear_factors(plan, factors);

	if (err)
		return err;
	for (size_t i = 0; i < plan->nr_events; i++) {
		double factor = factors[i];

		if (factor != trunc(factor) || factor == 0 || fabs(factor) > INT16_MAX)
			return -EDOM;
		err = add_term(group, plan->names[i], (int)factor);
		if (err)
			return err;
	}
	return 0;
}

static void classify(struct papi_group *group)
{
	group->derived = group->nr != group->nr_events;
	for (unsigned int i = 0; i < group->nr; i++)
		for (unsigned int event = 0; event < group->nr_events; event++)
			group->derived |= group->factors[i][event] != (i == event);
}

int upmc_papi_group_add(struct papi_group *group, const char *name)
{
	struct upmc_encoding encoding = { .size = sizeof(encoding) };
	struct upmc_plan *plan = NULL;
	int err;

	if (group->nr == UPMC_MAX_EVENTS)
		return -E2BIG;
	memset(group->factors[group->nr++], 0, sizeof(*group->factors));
	if (upmc_papi_preset_code(name))
		err = upmc_plan_open(&plan, name) ?: add_formula(group, plan);
	else
		err = upmc_event_encode(name, &encoding) ?: add_term(group, name, 1);
	upmc_plan_close(plan);
	classify(group);
	/* A preset that has no formula on any CPU is not even a name to upmc. */
	return err == -ENOENT && upmc_papi_preset_code(name) ? -ENODATA : err;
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
	classify(group);
}

int upmc_papi_group_try(const struct papi_group *group)
{
	const struct upmc_opts opts = { .size = sizeof(opts), .flags = UPMC_STOPPED };
	struct upmc_set *set;
	int err = upmc_open(&set, group->list, &opts);

	upmc_close(set);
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
