/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The perf_event source: one pinned group, which perf counts whole or not at all. */
#ifndef UPMC_SET_PERF_H
#define UPMC_SET_PERF_H

#include <linux/perf_event.h>
#include <pthread.h>
#include <stdatomic.h>

#include <upmc/events.h>

#include "set/source.h"

/* On some boards perf's clock moves only with the timer's tick. */
#define COARSEST_CLOCK_NS 20000000

enum perf_loss {
	PERF_LOSS_NONE,
	PERF_LOSS_CROWDED, /* perf found no counters for the group */
	PERF_LOSS_CORE_TYPE, /* the thread ran where the group's PMU is not */
	PERF_LOSS_OFFLINE,
	PERF_LOSS_SWITCHED, /* by prctl() */
	PERF_LOSS_CLOSED, /* the program closed the descriptors */
};

struct perf_source {
	struct upmc_source source;
	int cpu; /* of a CPU set, or -1 */
	pid_t tid; /* of the thread that opened it */
	bool partial; /* other groups count for the time that this one misses */
	unsigned int nr; /* events */
	unsigned int nr_fds; /* the events, the leader first, then the sentinel */
	int fds[UPMC_MAX_EVENTS + 1];
	uint64_t ids[UPMC_MAX_EVENTS + 1]; /* which tell whether a descriptor is still ours */
	unsigned int nr_pages; /* @nr_fds where the owner may read the registers, else 0 */
	struct perf_event_mmap_page *pages[UPMC_MAX_EVENTS + 1];
	_Atomic uint32_t
		sentinel_sequence; /* that of its page, when it was last seen not to have run */

	pthread_mutex_t lock; /* guards @started, and keeps start, stop and reset apart */
	bool started;
	_Atomic unsigned int runs; /* odd while the group is meant to be enabled */
	_Atomic enum perf_loss loss;
	/* For how long the group had been enabled but not running at the last reset. */
	_Atomic unsigned long missed_ns;
};

/* Where a group of hardware events is to count. */
struct perf_place {
	unsigned int nr_pmus; /* the number of core PMUs */
	struct upmc_pmu_info pmu; /* and the one to use */
	int only_cpu; /* a thread's group counts on this CPU alone, unless it is -1 */
	bool partial;
	/* With the request's @family, the group is inherited from this thread, and only made, not tried. */
	pid_t ancestor;
};

/* These happen in the kernel, so perf would count none of them in user mode. */
static inline bool upmc_perf_needs_kernel(const struct upmc_event *event)
{
	if (event->abi.flags & UPMC_EVENT_KERNEL)
		return true;
	return event->class == UPMC_CLASS_SOFTWARE &&
	       (event->perf.config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
		event->perf.config == PERF_COUNT_SW_CPU_MIGRATIONS);
}

/* explain.c: fails with the reason why perf gave @err for @event on its own. */
int upmc_perf_explain(const struct upmc_event *event, int cpu, const struct perf_place *place,
		      int err);

/* group.c */
extern const struct upmc_source_ops upmc_perf_ops;
bool upmc_perf_owns(const struct perf_source *perf, unsigned int i);
void upmc_perf_close_fds(struct perf_source *perf);
enum perf_loss upmc_perf_trial_run(struct perf_source *perf);
int upmc_perf_read_group(struct perf_source *perf, uint64_t *values, bool owner,
			 unsigned long *missed_ns);

/* inherit.c */
int upmc_perf_open_family(struct upmc_source **source, struct upmc_request *request,
			  const struct perf_place *place, bool all_types);

/* leader.c */
const struct upmc_event *upmc_perf_first_led(const struct upmc_request *request);
int upmc_perf_open_led(struct upmc_source **source, struct upmc_request *request,
		       typeof(upmc_perf_open) *open_group);

/* open.c */
int upmc_perf_open_group(struct perf_source **group, struct upmc_request *request,
			 const struct perf_place *place);

/* sum.c */
int upmc_perf_open_sum(struct upmc_source **source, struct upmc_request *request);

/* user.c */
void upmc_perf_map(struct perf_source *perf);
void upmc_perf_unmap(struct perf_source *perf);
bool upmc_perf_user_read(const struct perf_source *perf, unsigned long missed_ns, uint64_t *values);

#endif /* UPMC_SET_PERF_H */
