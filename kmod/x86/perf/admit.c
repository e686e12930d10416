// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Keeps perf's events off the counters that sets have reserved.
 *
 * Perf's x86 driver cannot be told to leave a counter out. But it packs its events onto the lowest
 * counters, and sets take the highest. So while the module is loaded we wrap the driver's add, del
 * and pmu_enable, and admit an event only if all of a CPU's events then fit below the lowest
 * reserved counter. Perf multiplexes the others, as it does whenever it is short of counters.
 *
 * Some events cannot wait: see may_wait(). One of those is admitted regardless. If it lands on the
 * counter of a loaded set, the counter's tag reveals that and the set is lost.
 */
#include "perf/perf.h"
#include "perf/view.h"

/* Whether @event fits below counter @limit beside the chosen events, or needs no general one. */
static bool fits(const struct upmc_perf_view *view, bool (*chosen)(const struct perf_event *),
		 const struct perf_event *event, unsigned int limit)
{
	struct upmc_perf_demand demand = upmc_perf_demand_of(view, chosen);
	unsigned int before = demand.general;

	upmc_perf_demand_add(&demand, event);
	if (demand.general == before)
		return true;
	return demand.general <= limit && upmc_x86_vendor.lowest(event) < limit;
}

/*
 * Whether an event may be turned away for now. Perf never tries a pinned event again. A thread's
 * own event would starve if it did not fit even beside only the pinned events and the thread's
 * others. If it does fit there, this has the CPUs' flexible events make room for it. It still may
 * not wait if it is mapped, because its thread may then execute RDPMC without checking that it has
 * a counter.
 */
static bool may_wait(const struct upmc_perf_view *view, const struct perf_event *event,
		     unsigned int limit)
{
	struct upmc_perf_demand own;

	if (is_pinned(event))
		return false;
	if (!is_own(event))
		return true;
	if (!fits(view, is_pinned_or_own, event, limit))
		return false;
	own = upmc_perf_demand_of(view, is_own_flexible);
	upmc_perf_demand_add(&own, event);
	if (upmc_perf_grow_headroom(own))
		upmc_perf_make_room_later();
	return !upmc_perf_event_is_mapped(event);
}

/* Whether perf may add @event to this CPU, whose lowest reserved counter is @limit. */
bool upmc_perf_admit(const struct upmc_perf_view *view, struct perf_event *event,
		     unsigned int limit)
{
	u32 previous = counters_of(event);
	struct perf_event *const *other;

	if (!upmc_perf_leaves_headroom(view, event, limit))
		return false;
	if (may_wait(view, event, limit) && !fits(view, is_any, event, limit))
		return false;

	/*
	 * Perf keeps all events on their previous counters, unless one of them has none. So if one
	 * was on counter @limit or above, make perf assign them all afresh.
	 */
	for_each_event(other, view)
		previous |= counters_of(*other);
	if (previous >> limit)
		event->hw.idx = -1;
	return true;
}
