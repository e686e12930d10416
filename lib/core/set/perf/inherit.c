// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * A source whose events are inherited by new threads and children. It has a group for each core
 * type and each thread that it starts from. If a child's copy of a pinned group found no counters,
 * nobody would be told. So the groups are flexible, and a read checks that they ran for all the
 * time that they were enabled.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/shield.h"
#include "events/pmu.h"
#include "set/perf/perf.h"
#include "set/perf/threads.h"

#define MIN_TRIES 16
#define PATIENCE_NS (2 * NSEC_PER_SEC)

struct inherit_source {
	struct upmc_source source;
	/* UPMC_PROCESS, UPMC_INHERIT, or UPMC_COMMANDS, for which perf enables it at each exec. */
	uint32_t target;
	unsigned int nr, nr_types;
	size_t nr_groups;
	struct perf_group **groups; /* @nr_types for the first thread, then for the next */

	pthread_mutex_t lock; /* guards @started and @base */
	bool started;
	/* The totals at the last reset. Perf's own reset would leave those of exited children. */
	struct perf_reading base;
};

static struct inherit_source *to_inherit(struct upmc_source *source)
{
	return (struct inherit_source *)source;
}

static int control_leaders(const struct inherit_source *inherit, unsigned long cmd)
{
	for (size_t i = 0; i < inherit->nr_groups; i++) {
		if (!upmc_perf_owns(inherit->groups[i], 0))
			return upmc_fail_closed();
		if (ioctl(inherit->groups[i]->fds[0], cmd, 0))
			return upmc_fail_closed();
	}
	return 0;
}

static int set_started(struct inherit_source *inherit, bool started)
{
	int err;

	upmc_mutex_lock(&inherit->lock);
	err = control_leaders(inherit, started ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE);
	inherit->started = started;
	upmc_mutex_unlock(&inherit->lock);
	return err;
}

static int inherit_start(struct upmc_source *source)
{
	if (to_inherit(source)->target == UPMC_COMMANDS)
		return 0;
	return set_started(to_inherit(source), true);
}

static int inherit_stop(struct upmc_source *source)
{
	if (to_inherit(source)->target == UPMC_COMMANDS)
		return upmc_fail(-EINVAL, "a set of UPMC_COMMANDS cannot be stopped");
	return set_started(to_inherit(source), false);
}

/*
 * Adds the @groups of one thread to @totals. They are all enabled together, but only the one for
 * the current core type runs. So their running times add up, while the enabled time counts once.
 * That time grows from one read to the next, and the shortest is the one that all of them cover.
 */
static int add_readings(const struct inherit_source *inherit, struct perf_group *const *groups,
			struct perf_reading *totals)
{
	uint64_t enabled_ns = UINT64_MAX;
	struct perf_reading reading;

	for (unsigned int type = 0; type < inherit->nr_types; type++) {
		/* A thread's flexible group can be read for as long as it is open. */
		if (upmc_perf_get_reading(groups[type], &reading))
			return upmc_fail_closed();
		for (unsigned int i = 0; i < reading.nr; i++)
			totals->values[i] += reading.values[i];
		totals->running_ns += reading.running_ns;
		enabled_ns = MIN(enabled_ns, reading.enabled_ns);
	}
	totals->enabled_ns += enabled_ns;
	return 0;
}

static int fetch(const struct inherit_source *inherit, struct perf_reading *totals)
{
	*totals = (struct perf_reading){ 0 };
	for (size_t i = 0; i < inherit->nr_groups; i += inherit->nr_types) {
		int err = add_readings(inherit, &inherit->groups[i], totals);

		if (err)
			return err;
	}
	return 0;
}

static int inherit_reset(struct upmc_source *source)
{
	struct inherit_source *inherit = to_inherit(source);
	int err;

	upmc_mutex_lock(&inherit->lock);
	err = fetch(inherit, &inherit->base);
	upmc_mutex_unlock(&inherit->lock);
	return err;
}

/*
 * Whether prctl() has disabled the groups. The caller is one of the counted threads, so while they
 * are enabled, their clock moves on from the @earlier reading.
 */
static bool clock_stands_still(const struct inherit_source *inherit,
			       const struct perf_reading *earlier)
{
	uint64_t deadline = upmc_clock_ns(CLOCK_THREAD_CPUTIME_ID) + COARSEST_CLOCK_NS;
	struct perf_reading later;

	do {
		if (fetch(inherit, &later))
			return false;
		if (later.enabled_ns != earlier->enabled_ns)
			return false;
	} while (upmc_clock_ns(CLOCK_THREAD_CPUTIME_ID) <= deadline);
	return true;
}

static int check(const struct inherit_source *inherit, const struct perf_reading *now, bool owner)
{
	bool counts_caller = inherit->started && (owner || inherit->target == UPMC_PROCESS);
	uint64_t enabled_ns = now->enabled_ns - inherit->base.enabled_ns;
	uint64_t running_ns = now->running_ns - inherit->base.running_ns;
	bool sentinel_ran = now->values[inherit->nr] != inherit->base.values[inherit->nr];
	/* The groups of several core types are not read at one instant. */
	uint64_t slack_ns = inherit->nr_types > 1 ? enabled_ns / 1000 : 0;

	if (sentinel_ran || (counts_caller && clock_stands_still(inherit, now)))
		return upmc_fail(-ESTALE,
				 "prctl() has switched the process's perf events; open a new set");
	if (running_ns + slack_ns < enabled_ns)
		return upmc_fail(
			-ESTALE,
			"the events were not counted for all of the time: other events took the counters, or a thread ran on another core type; upmc does not scale counts");
	return 0;
}

static int inherit_read(struct upmc_source *source, uint64_t *values, bool owner)
{
	struct inherit_source *inherit = to_inherit(source);
	struct perf_reading now;
	int err;

	upmc_mutex_lock(&inherit->lock);
	err = fetch(inherit, &now);
	if (err)
		goto unlock;
	err = check(inherit, &now, owner);
	if (err)
		goto unlock;
	for (unsigned int i = 0; i < inherit->nr; i++)
		values[i] = now.values[i] - inherit->base.values[i];
unlock:
	upmc_mutex_unlock(&inherit->lock);
	return err;
}

static void inherit_disown(struct upmc_source *source)
{
	struct inherit_source *inherit = to_inherit(source);

	for (size_t i = 0; i < inherit->nr_groups; i++)
		upmc_perf_group_ops.disown(&inherit->groups[i]->source);
}

static void close_groups_from(struct inherit_source *inherit, size_t first)
{
	while (inherit->nr_groups > first)
		upmc_perf_group_ops.close(&inherit->groups[--inherit->nr_groups]->source);
}

static void inherit_close(struct upmc_source *source)
{
	close_groups_from(to_inherit(source), 0);
	free(to_inherit(source)->groups);
	free(source);
}

static const struct upmc_source_ops inherit_ops = {
	.start = inherit_start,
	.stop = inherit_stop,
	.reset = inherit_reset,
	.read = inherit_read,
	.disown = inherit_disown,
	.close = inherit_close,
};

/* @own is the place of the calling thread's core type. */
static int add_thread(struct inherit_source *inherit, struct upmc_request *request,
		      const struct perf_place *own, pid_t tid)
{
	struct upmc_pmu_info pmus[UPMC_MAX_CORE_PMUS] = { own->pmu };
	struct perf_place place = *own;
	struct perf_group **groups;
	int err;

	groups = reallocarray(inherit->groups, inherit->nr_groups + inherit->nr_types,
			      sizeof(struct perf_group *));
	if (!groups)
		return upmc_no_memory();
	inherit->groups = groups;

	place.inherit_from = tid;
	if (inherit->nr_types > 1) {
		place.per_core_type = true;
		upmc_pmu_list(pmus);
	}
	for (unsigned int type = 0; type < inherit->nr_types; type++) {
		place.pmu = pmus[type];
		err = upmc_perf_open_group(&groups[inherit->nr_groups], request, &place);
		if (err)
			return err;
		inherit->nr_groups++;
	}
	return 0;
}

/*
 * Leaves out a thread that has ended. Perf also refuses a group if its thread starts another one
 * half-way through, and the errno for either depends on the kernel.
 */
static int add_unless_ended(struct inherit_source *inherit, struct upmc_request *request,
			    const struct perf_place *place, pid_t tid)
{
	size_t nr_groups = inherit->nr_groups;
	int err = 0;

	for (int try = 0; try < MIN_TRIES; try++) {
		int ended;

		err = add_thread(inherit, request, place, tid);
		if (!err)
			return 0;
		close_groups_from(inherit, nr_groups);
		ended = upmc_thread_has_ended(tid);
		if (ended < 0)
			return ended;
		if (ended)
			return 0;
	}
	return err;
}

/*
 * Fails with -ESRCH if a thread has started meanwhile, and lives on. Nothing tells whether it has
 * inherited a group.
 */
static int try_add_threads(struct inherit_source *inherit, struct upmc_request *request,
			   const struct perf_place *place)
{
	struct census census;
	int err;

	err = upmc_census_take(&census);
	if (err)
		goto out;
	for (size_t i = 0; i < census.nr; i++) {
		err = add_unless_ended(inherit, request, place, census.threads[i].tid);
		if (err)
			goto out;
	}
	err = upmc_census_confirm(&census);
out:
	upmc_census_free(&census);
	return err;
}

static int add_threads(struct inherit_source *inherit, struct upmc_request *request,
		       const struct perf_place *place)
{
	uint64_t deadline = upmc_clock_ns(CLOCK_MONOTONIC) + PATIENCE_NS;

	for (int try = 0; try < MIN_TRIES || upmc_clock_ns(CLOCK_MONOTONIC) < deadline; try++) {
		int err = try_add_threads(inherit, request, place);

		if (err != -ESRCH)
			return err;
		close_groups_from(inherit, 0);
	}
	return upmc_fail(-EAGAIN,
			 "threads kept starting while the set was opened; open it before they run");
}

int upmc_perf_open_inherited(struct upmc_source **source, struct upmc_request *request,
			     const struct perf_place *place, bool all_types)
{
	struct inherit_source *inherit;
	struct perf_group *trial;
	int err;

	/* A group for this thread alone shows whether the events exist and fit. */
	err = upmc_perf_open_group(&trial, request, place);
	if (err)
		return err;
	upmc_perf_group_ops.close(&trial->source);

	inherit = calloc(1, sizeof(*inherit));
	if (!inherit)
		return upmc_no_memory();
	inherit->source.ops = &inherit_ops;
	inherit->target = request->inherit;
	inherit->nr = request->nr;
	inherit->nr_types = all_types ? place->nr_pmus : 1;
	pthread_mutex_init(&inherit->lock, NULL);

	if (inherit->target == UPMC_PROCESS)
		err = add_threads(inherit, request, place);
	else
		err = add_thread(inherit, request, place, gettid());
	if (err) {
		inherit_close(&inherit->source);
		return err;
	}
	*source = &inherit->source;
	return 0;
}
