/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Has perf leave the reload mask of a counter behind. Perf does not clear a mask when its event
 * goes, but only when it next puts an event on that counter.
 */
#ifndef UPMC_TEST_MODEL_STALE_H
#define UPMC_TEST_MODEL_STALE_H

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "neighbour.h"

#define NR_GENERAL 8
#define FIRST_RELOADABLE 2
#define RELOAD_PERIOD 1000000000

/* No fixed counter can count these, so perf gives them the general counters from 0 up. */
static inline struct perf_event_attr pinned_branches(uint64_t period)
{
	return (struct perf_event_attr){
		.size = sizeof(struct perf_event_attr),
		.config = PERF_COUNT_HW_BRANCH_INSTRUCTIONS,
		.sample_period = period,
		.pinned = 1,
		.exclude_kernel = 1,
	};
}

static inline int open_or_abort(struct perf_event_attr attr, int cpu, int group)
{
	int fd = open_perf_event(&attr, -1, cpu, group);

	if (fd < 0)
		abort();
	return fd;
}

/* Has perf use the @nr lowest counters of @cpu for a moment, which clears their masks. */
static inline void use_counters(int cpu, int nr)
{
	int fds[NR_GENERAL];

	for (int i = 0; i < nr; i++)
		fds[i] = open_or_abort(pinned_branches(0), cpu, -1);
	for (int i = 0; i < nr; i++)
		close(fds[i]);
}

/* After this, each overflow of counter 0 of @cpu sets its @counter to minus RELOAD_PERIOD. */
static inline void leave_stale_reload(int cpu, int counter)
{
	struct perf_event_attr attr = pinned_branches(RELOAD_PERIOD);
	int leader, fds[NR_GENERAL];

	/*
	 * Perf counts the running events of such groups, and miscounts a leader that started before
	 * it had a member. Whenever that number is zero, it leaves all masks empty.
	 */
	attr.disabled = 1;
	leader = open_or_abort(attr, cpu, -1);

	/* Bit N of config2 names the group's event N as a cause of the reload. */
	attr.disabled = 0;
	attr.pinned = 0;
	attr.config2 = 1;
	for (int i = FIRST_RELOADABLE; i <= counter; i++)
		fds[i] = open_or_abort(attr, cpu, leader);
	if (ioctl(leader, PERF_EVENT_IOC_ENABLE, 0))
		abort();
	for (int i = counter; i >= FIRST_RELOADABLE; i--)
		close(fds[i]);
	close(leader);
	use_counters(cpu, counter);
}

#endif /* UPMC_TEST_MODEL_STALE_H */
