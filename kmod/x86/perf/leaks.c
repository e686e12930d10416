// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * From Sandy Bridge to Haswell, some events also count into the same counter of the sibling thread.
 * Perf keeps its own events out of each other's way, but knows nothing of sets. Its events are
 * seldom on a reserved counter, and a set is lost if one that leaks is.
 */
#include <linux/topology.h>

#include "perf/perf.h"
#include "perf/view.h"
#include "watch.h"

/* The counters from which this CPU's perf events leak. */
static DEFINE_PER_CPU(u32, leaking);

/* Perf has just given this CPU's events their counters. */
void upmc_perf_note_leaks(const struct upmc_perf_view *view)
{
	unsigned int cpu = smp_processor_id(), sibling;
	struct perf_event *const *event;
	u32 counters = 0;

	for_each_event(event, view)
		if (upmc_intel_leaks((*event)->hw.config))
			counters |= counters_of(*event);
	this_cpu_write(leaking, counters);
	if (!counters)
		return;

	/* Either a set that is being loaded sees @leaking, or this sees the set. */
	smp_mb();
	for_each_cpu_and(sibling, topology_sibling_cpumask(cpu), cpu_online_mask) {
		struct upmc_x86_watch *watch = per_cpu_ptr(&upmc_x86_watches, sibling);
		u32 spoilt = counters & READ_ONCE(watch->loaded);

		if (sibling == cpu || !spoilt)
			continue;
		atomic_or(spoilt, &watch->spoilt);
		upmc_cpu_kick(sibling);
	}
}

/* The counters of this CPU that its sibling leaks into. The caller has marked its own as loaded. */
u32 upmc_perf_leaked_into(void)
{
	unsigned int cpu = smp_processor_id(), sibling;
	u32 counters = 0;

	/* Orders that mark before the reads of @leaking. Pairs with upmc_perf_note_leaks(). */
	smp_mb();
	for_each_cpu(sibling, topology_sibling_cpumask(cpu))
		if (sibling != cpu)
			counters |= READ_ONCE(per_cpu(leaking, sibling));
	return counters;
}
