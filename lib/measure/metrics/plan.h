/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* A plan as the library sees it. */
#ifndef UPMC_METRICS_PLAN_H
#define UPMC_METRICS_PLAN_H

#include <upmc/events.h>
#include <upmc/metrics.h>

#include "metrics/definitions.h"

struct upmc_full_plan {
	struct upmc_plan public;
	char *names[UPMC_MAX_EVENTS];
	struct upmc_pair formulas[UPMC_MAX_FORMULAS];
	size_t nr_formulas;
	/* For each item of the list, be it an event or a metric: the events that it needs, as bits. */
	uint64_t needs[UPMC_MAX_EVENTS + UPMC_MAX_FORMULAS];
	size_t nr_items;
};

/* Opens no set, so the plan may have events that this CPU lacks. The caller holds a shield. */
int upmc_plan_open_untried(struct upmc_plan **plan, const char *list);

/* Makes the plan of one metric. @levels are UPMC_EVENT_USER and UPMC_EVENT_KERNEL, or 0. */
int upmc_plan_of_definition(struct upmc_plan **plan, struct upmc_definitions *all,
			    const struct upmc_definition *item, uint32_t levels);

#endif /* UPMC_METRICS_PLAN_H */
