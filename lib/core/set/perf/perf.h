/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * The perf back end. Its unit is a group of events, which perf counts all at once or not at all.
 * A source is one such group, or is made of several.
 */
#ifndef UPMC_SET_PERF_H
#define UPMC_SET_PERF_H

#include <linux/perf_event.h>
#include <pthread.h>
#include <stdatomic.h>

#include <upmc/events.h>

#include "arch/arch.h"
#include "set/source.h"

/* On some boards perf's clock moves only with the timer's tick. */
#define COARSEST_CLOCK_NS 20000000

enum perf_loss {
	PERF_LOSS_NONE,
	PERF_LOSS_TAKEN, /* other events took the counters */
	PERF_LOSS_CORE_TYPE, /* the thread ran where the group's PMU is not */
	PERF_LOSS_OFFLINE, /* the group's CPU went offline */
	PERF_LOSS_PRCTL, /* prctl() disabled or enabled the thread's perf events */
	PERF_LOSS_CLOSED, /* the program closed the descriptors */
};

#define MAX_GUARDS 2 /* for the first two generic events, cycles and instructions */
#define MAX_GROUP_SIZE (UPMC_MAX_EVENTS + 1 + MAX_GUARDS)

/*
 * A group has the request's events, of which the first is its leader, and then a sentinel. That is
 * a software event which we never enable, so it counts only if prctl() has enabled all of the
 * thread's events. It also makes even a group of one event shrink if its CPU goes offline. Last
 * come the guards that filter.c describes, if any.
 */
struct perf_group {
	struct upmc_source source;

	/*
	 * A user read of one event needs only these. Any thread may store the last three, atomically.
	 * That read loads each once, with plain loads that the compiler can pair.
	 */
	const struct perf_event_mmap_page *leader;
	/* The sentinel's page. After a loss it is one whose sequence number matches no other. */
	const struct perf_event_mmap_page *watched;
	/* The sequence number of the sentinel's page, when the sentinel was last seen at zero. */
	unsigned long sentinel_sequence;
	/* For how long the group had been enabled but not running at the last reset. */
	unsigned long missed_ns;

	int cpu; /* of a CPU set, or -1 */
	pid_t tid; /* of the thread that opened it */
	bool per_core_type; /* as in struct perf_place, and so is the next */
	int only_cpu;
	unsigned int nr; /* of events, and so the position of the sentinel */
	unsigned int nr_fds;
	int fds[MAX_GROUP_SIZE];
	uint64_t ids[MAX_GROUP_SIZE]; /* which tell whether a descriptor is still ours */
	unsigned int nr_pages; /* @nr + 1 where the owner may read the registers, else 0 */
	struct perf_event_mmap_page *pages[UPMC_MAX_EVENTS + 1];
	struct upmc_counter_range readable; /* the registers that the owner may read */

	pthread_mutex_t lock; /* guards @started, and keeps start, stop and reset apart */
	bool started;
	/* Rises whenever we enable or disable the group, and is odd while it is enabled. */
	_Atomic unsigned int phase;
	_Atomic enum perf_loss loss; /* changed by upmc_perf_set_loss() alone */
};

/* What read(2) gives for a group. */
struct perf_reading {
	uint64_t nr;
	uint64_t enabled_ns;
	uint64_t running_ns;
	uint64_t values[MAX_GROUP_SIZE];
};

/* Where a group is to count. */
struct perf_place {
	unsigned int nr_pmus; /* the number of core PMUs; 0 for software events */
	struct upmc_pmu_info pmu; /* and the one to use */
	int only_cpu; /* a thread's group counts on this CPU alone, unless it is -1 */
	/* Each core type has a group, so the others count during the time that this one misses. */
	bool per_core_type;
	/* Unless this is 0, the group counts that thread and those that it starts from now on. */
	pid_t inherit_from;
};

/* Switches and migrations happen in the kernel, so perf would count none in user mode. */
static inline bool upmc_perf_needs_kernel(const struct upmc_event *event)
{
	if (event->abi.flags & UPMC_EVENT_KERNEL)
		return true;
	return event->class == UPMC_CLASS_SOFTWARE &&
	       (event->perf.config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
		event->perf.config == UPMC_SW_CGROUP_SWITCHES ||
		event->perf.config == PERF_COUNT_SW_CPU_MIGRATIONS);
}

/* explain.c: fails with the reason why perf gave @err for @event on its own. */
int upmc_perf_explain(const struct upmc_event *event, int cpu, const struct perf_place *place,
		      int err);
/*
 * Returns 0 if perf lets this thread count cycles, in user mode alone or in all modes. @core_type is
 * the type of a PMU, or 0.
 */
int upmc_perf_try_cycles(uint32_t core_type, bool user_only);

/*
 * filter.c: fails if perf would count one of the events in a mode that it excludes. Otherwise
 * @guards gets a bit for each generic event that needs a guard.
 */
int upmc_perf_check_filters(const struct upmc_request *request, unsigned int *guards);

/* group.c */
extern const struct upmc_source_ops upmc_perf_group_ops;
/*
 * Whether descriptor @i is still the group's. The program may have closed it, and reused its
 * number.
 */
bool upmc_perf_owns(const struct perf_group *group, unsigned int i);
void upmc_perf_close_fds(struct perf_group *group);
/* Runs the group for a moment to see whether it can, and leaves it disabled and at zero. */
enum perf_loss upmc_perf_trial_run(struct perf_group *group);
/* Makes the system call, and checks only that the reading is of the whole group. */
enum perf_loss upmc_perf_get_reading(const struct perf_group *group, struct perf_reading *reading);

/*
 * inherit.c: with @all_types each thread gets a group for each core type, and else one at @place.
 */
int upmc_perf_open_inherited(struct upmc_source **source, struct upmc_request *request,
			     const struct perf_place *place, bool all_types);

/* open.c */
int upmc_perf_open_group(struct perf_group **result, struct upmc_request *request,
			 const struct perf_place *place);

/* place.c: as upmc_perf_open(), for a request whose first event can lead the others. */
int upmc_perf_open_in_order(struct upmc_source **source, struct upmc_request *request);

/* sum.c */
int upmc_perf_open_sum(struct upmc_source **source, struct upmc_request *request);

#endif /* UPMC_SET_PERF_H */
