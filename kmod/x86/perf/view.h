/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The driver's view of the events that perf has on each CPU. */
#ifndef UPMC_X86_PERF_VIEW_H
#define UPMC_X86_PERF_VIEW_H

#include "x86.h"

/* Perf's events on one CPU. Only that CPU writes here, with interrupts off. */
struct upmc_perf_view {
	struct perf_event *events[X86_PMC_IDX_MAX];
	unsigned int nr;
	bool changing; /* events have come or gone since perf last programmed the counters */
	bool has_flexible; /* one of the events is a flexible one of the CPU's */
	u32 held_for_cpu; /* the part of upmc_perf_held that does not leave with a thread */
	u32 wipe_pending; /* counters that perf has stopped using, and may still wipe */
};

DECLARE_PER_CPU(struct upmc_perf_view, upmc_perf_views);

#define for_each_event(event, view) \
	for ((event) = (view)->events; (event) < (view)->events + (view)->nr; (event)++)

static inline bool is_for_cpu(const struct perf_event *event)
{
	return !event->hw.target;
}

static inline bool is_pinned(const struct perf_event *event)
{
	return event->group_leader->attr.pinned;
}

/* Whether a thread has opened the event on itself. */
static inline bool is_own(const struct perf_event *event)
{
	return !is_for_cpu(event) && READ_ONCE(event->owner) == event->hw.target;
}

static inline bool is_own_flexible(const struct perf_event *event)
{
	return is_own(event) && !is_pinned(event);
}

static inline bool is_pinned_or_own(const struct perf_event *event)
{
	return is_pinned(event) || is_own(event);
}

static inline bool is_pinned_for_cpu(const struct perf_event *event)
{
	return is_pinned(event) && is_for_cpu(event);
}

static inline bool is_flexible_for_cpu(const struct perf_event *event)
{
	return !is_pinned(event) && is_for_cpu(event);
}

static inline bool is_any(const struct perf_event *event)
{
	return true;
}

/* The general counters that an event is on, or was on when it last ran. */
static inline u32 counters_of(const struct perf_event *event)
{
	int index = event->hw.idx;

	if (index < 0 || index >= INTEL_PMC_IDX_FIXED)
		return 0;
	if (unlikely(upmc_amd_needs_pair(event->hw.config)))
		return 3U << index;
	return 1U << index;
}

/* What some of a CPU's events need. */
struct upmc_perf_demand {
	unsigned int general; /* a number of counters */
	u32 fixed; /* a mask of counters */
};

void upmc_perf_demand_add(struct upmc_perf_demand *demand, const struct perf_event *event);
struct upmc_perf_demand upmc_perf_demand_of(const struct upmc_perf_view *view,
					    bool (*chosen)(const struct perf_event *));

#endif /* UPMC_X86_PERF_VIEW_H */
