// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Adds up the counters that perf's events on a CPU need. */
#include "perf/perf.h"
#include "perf/view.h"

DEFINE_PER_CPU(struct upmc_perf_view, upmc_perf_views);
DEFINE_PER_CPU(u32, upmc_perf_held);

void upmc_perf_demand_add(struct upmc_perf_demand *demand, const struct perf_event *event)
{
	struct upmc_x86_needs needs = upmc_x86_vendor.needs(event);

	/* An event has its fixed counter if no earlier one does. */
	if (needs.fixed & ~demand->fixed)
		demand->fixed |= needs.fixed;
	else
		demand->general += needs.general;
}

struct upmc_perf_demand upmc_perf_demand_of(const struct upmc_perf_view *view,
					    bool (*chosen)(const struct perf_event *))
{
	struct perf_event *const *event;
	struct upmc_perf_demand demand = {};

	for_each_event(event, view)
		if (chosen(*event))
			upmc_perf_demand_add(&demand, *event);
	return demand;
}
