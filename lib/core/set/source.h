/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * A source counts the events of one class for a set: the module or perf for hardware events,
 * perf for software events, and the timestamp counter for ticks.
 */
#ifndef UPMC_SET_SOURCE_H
#define UPMC_SET_SOURCE_H

#include <stdbool.h>
#include <stdint.h>

#include <upmc/route.h>

#include "events/event.h"

/* The events outlive the source; the request itself does not. */
struct upmc_request {
	int cpu; /* or -1 for the calling thread */
	/* The set's flag, such as UPMC_PROCESS, if new threads and children inherit the events; or 0. */
	uint32_t inherit;
	unsigned int nr;
	const struct upmc_event *events[UPMC_MAX_EVENTS];
	/* Perf may serve it only if the thread's own perf events still fit beside it. */
	bool spare_own_events;
	unsigned int nr_free; /* the most counters that a back end which refused it had to offer */
};

/* The first member of each kind's own structure. */
struct upmc_source {
	const struct upmc_source_ops *ops;
};

/* Any thread may call these. They fail through upmc_fail(), with the errors of <upmc.h>. */
struct upmc_source_ops {
	int (*start)(struct upmc_source *source);
	int (*stop)(struct upmc_source *source);
	int (*reset)(struct upmc_source *source);
	/*
	 * Gives every total, in the request's order. @owner says that the caller is the counted
	 * thread.
	 */
	int (*read)(struct upmc_source *source, uint64_t *values, bool owner);
	/*
	 * Optional. Gives a function with which the counted thread reads the first @n totals more
	 * quickly, or NULL. It takes the source as its first argument.
	 */
	upmc_quick_read *(*quick_read)(struct upmc_source *source, unsigned int n);
	/*
	 * Optional. In a forked child, closes the descriptors and forgets the mappings, which the
	 * child does not have. It is async-signal-safe, and only close() follows it.
	 */
	void (*disown)(struct upmc_source *source);
	void (*close)(struct upmc_source *source);
};

/* refusal.c: says that the request has too many events for a back end with @nr_free counters. */
int upmc_fail_shortage(struct upmc_request *request, unsigned int nr_free);
int upmc_fail_no_mode_filter(const struct upmc_event *event);
int upmc_fail_writable(void);
int upmc_fail_closed(void);

/* A new source is stopped and at zero. */
int upmc_perf_open(struct upmc_source **source, struct upmc_request *request);
int upmc_ticks_open(struct upmc_source **source, const struct upmc_request *request);

/* Stops a source of ticks with @total as its value, for a collection that the kernel ended. */
void upmc_ticks_stop_at(struct upmc_source *source, uint64_t total);

#endif /* UPMC_SET_SOURCE_H */
