// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Lists the metrics that have a formula for this CPU. */
#include <stdlib.h>

#include "base/error.h"
#include "base/shield.h"
#include "metrics/definitions.h"
#include "metrics/plan.h"

struct upmc_metrics {
	struct upmc_definitions all;
	struct upmc_metrics_entry *entries;
	size_t nr;
};

static int fill(struct upmc_metrics *metrics)
{
	struct upmc_definitions *all = &metrics->all;
	int err = upmc_definitions_open(all);
	size_t most = 1;

	if (err)
		return err;
	upmc_for_each_definition(item, &all->index)
		most++;
	metrics->entries = calloc(most, sizeof(*metrics->entries));
	if (!metrics->entries)
		return upmc_no_memory();
	upmc_for_each_definition(item, &all->index)
		if (upmc_definition_is_offered(all, item))
			metrics->entries[metrics->nr++] =
				(struct upmc_metrics_entry){ item->name, item->description,
							     item->better };
	return 0;
}

int upmc_metrics_open(struct upmc_metrics **metrics)
{
	int err;

	*metrics = calloc(1, sizeof(**metrics));
	if (!*metrics)
		return upmc_no_memory();
	upmc_shield();
	err = fill(*metrics);
	upmc_unshield();
	if (err) {
		upmc_metrics_close(*metrics);
		*metrics = NULL;
	}
	return err;
}

const struct upmc_metrics_entry *upmc_metrics_get(const struct upmc_metrics *metrics, size_t index)
{
	return index < metrics->nr ? &metrics->entries[index] : NULL;
}

int upmc_metrics_plan(struct upmc_plan **plan, struct upmc_metrics *metrics, size_t index,
		      uint32_t levels)
{
	const struct upmc_definition *item;
	int err;

	*plan = NULL;
	if (index >= metrics->nr)
		return upmc_fail(-EINVAL, "the list of metrics has no index %zu", index);
	if (levels & ~(UPMC_EVENT_USER | UPMC_EVENT_KERNEL))
		return upmc_fail(-EINVAL, "unknown levels %#x", levels);
	item = upmc_definition_find(&metrics->all, metrics->entries[index].name);
	upmc_shield();
	err = upmc_plan_of_definition(plan, &metrics->all, item, levels);
	upmc_unshield();
	return err;
}

void upmc_metrics_close(struct upmc_metrics *metrics)
{
	if (!metrics)
		return;
	upmc_definitions_close(&metrics->all);
	free(metrics->entries);
	free(metrics);
}
