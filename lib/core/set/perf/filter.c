// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Makes sure of the mode filter where the firmware picks the counters, as on RISC-V.
 *
 * There perf accepts an event for one mode whether or not its counter can filter. So each event
 * gets a trial with every mode excluded, in which it must count nothing.
 *
 * Cycles and instructions also have a fixed counter each, which the firmware gives out when no other
 * is free, at any context switch. It may have no filter, or get that of the next event that asks
 * for it. A guard keeps a group's events off it. That is one more event of the same kind, at the end
 * of the group. If an earlier one has had to take the fixed counter, none is left for the guard, and
 * the group does not run.
 */
#include <sys/ioctl.h>

#include "base/perf_event.h"
#include "events/resolve.h"
#include "set/perf/perf.h"

enum outcome {
	SILENT,
	COUNTED,
	NO_COUNTER,
	NOT_OPENED,
};

static const struct upmc_perf_selector instructions = { .type = PERF_TYPE_HARDWARE,
							.config = PERF_COUNT_HW_INSTRUCTIONS };

static bool has_fixed_counter(const struct upmc_perf_selector *event)
{
	return event->type == PERF_TYPE_HARDWARE && event->config <= PERF_COUNT_HW_INSTRUCTIONS;
}

static int open_for_no_mode(const struct upmc_perf_selector *event, int leader)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = event->type,
		.config = event->config,
		.disabled = leader < 0,
		.pinned = leader < 0,
		.exclude_user = 1,
		.exclude_kernel = 1,
		.exclude_hv = 1,
	};

	return upmc_perf_event_open(&attr, 0, -1, leader);
}

/* The work of the trial is the two system calls. */
static enum outcome run(int leader)
{
	uint64_t count;

	ioctl(leader, PERF_EVENT_IOC_ENABLE, 0);
	/* A pinned group that found no counters reads as end of file. */
	if (read(leader, &count, sizeof(count)) != sizeof(count))
		return NO_COUNTER;
	if (count)
		return COUNTED;
	return SILENT;
}

static enum outcome run_guarded(const struct upmc_perf_selector *event, int leader)
{
	int guard = open_for_no_mode(event, leader);
	enum outcome outcome;

	if (guard < 0)
		return NOT_OPENED;
	outcome = run(leader);
	close(guard);
	return outcome;
}

static enum outcome try_event(const struct upmc_perf_selector *event, bool guarded)
{
	int leader = open_for_no_mode(event, -1);
	enum outcome outcome;

	if (leader < 0)
		return NOT_OPENED;
	if (guarded)
		outcome = run_guarded(event, leader);
	else
		outcome = run(leader);
	close(leader);
	return outcome;
}

/* NO_COUNTER and NOT_OPENED prove nothing. COUNTED also stands for a filter that cannot be had. */
static enum outcome try_filter(const struct upmc_perf_selector *event)
{
	enum outcome outcome;

	if (!has_fixed_counter(event)) {
		/* The event may be too rare to show up in a trial, and instructions are not. */
		if (try_event(&instructions, true) == COUNTED)
			return COUNTED;
		return try_event(event, false);
	}
	outcome = try_event(event, true);
	/* If it runs only without a guard, the fixed counter is all that it can have. */
	if (outcome == NO_COUNTER && try_event(event, false) != NO_COUNTER)
		return COUNTED;
	return outcome;
}

/* An event for both modes needs no filter, but must not be given that of another event. */
static bool wants_guard_for_both_modes(const struct upmc_perf_selector *event)
{
	/* Where it has only the fixed counter, a second trial could disturb a set that is on it. */
	static _Atomic bool unfiltered[MAX_GUARDS];
	enum outcome outcome;

	if (!has_fixed_counter(event) || unfiltered[event->config])
		return false;
	if (!upmc_arch_claims_mode_filter())
		return false;
	outcome = try_filter(event);
	unfiltered[event->config] = outcome == COUNTED;
	return outcome == SILENT;
}

static int check_event(const struct upmc_event *event, unsigned int *guards)
{
	if ((event->abi.flags & UPMC_BOTH_LEVELS) == UPMC_BOTH_LEVELS) {
		if (wants_guard_for_both_modes(&event->perf))
			*guards |= 1U << event->perf.config;
		return 0;
	}
	if (!upmc_arch_claims_mode_filter() || try_filter(&event->perf) == COUNTED)
		return upmc_fail_no_mode_filter(event);
	if (has_fixed_counter(&event->perf))
		*guards |= 1U << event->perf.config;
	return 0;
}

int upmc_perf_check_filters(const struct upmc_request *request, unsigned int *guards)
{
	*guards = 0;
	if (!UPMC_ARCH_FIRMWARE_PICKS_COUNTERS)
		return 0;
	for (unsigned int i = 0; i < request->nr; i++) {
		int err = check_event(request->events[i], guards);

		if (err)
			return err;
	}
	return 0;
}
