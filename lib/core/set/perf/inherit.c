// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * A set that threads and children inherit: a group for each thread that exists now and each core
 * type. A pinned copy that lost its counters would fail unseen, so the groups are flexible, and a
 * read checks that they ran for all the time that they were enabled.
 */
#include <dirent.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/perf_event.h"
#include "base/shield.h"
#include "events/pmu.h"
#include "set/perf/perf.h"

#define MAX_TRIES 16

struct totals {
	uint64_t enabled_ns, running_ns;
	uint64_t values[UPMC_MAX_EVENTS + 1]; /* the sentinel's comes last */
};

struct family_source {
	struct upmc_source source;
	bool commands;
	unsigned int nr, nr_types;
	size_t nr_groups;
	struct perf_source **groups; /* each thread's follow each other */

	pthread_mutex_t lock; /* guards @started and @base */
	bool started;
	/* The totals at the last reset, which perf would not apply to children that have exited. */
	struct totals base;
};

static struct family_source *to_family(struct upmc_source *source)
{
	return (struct family_source *)source;
}

static int set_enabled(struct family_source *family, bool on)
{
	int err = 0;

	if (family->commands)
		return on ? 0 : upmc_fail(-EINVAL, "a set of UPMC_COMMANDS cannot be stopped");
	upmc_mutex_lock(&family->lock);
	for (size_t i = 0; !err && i < family->nr_groups; i++)
		if (!upmc_perf_owns(family->groups[i], 0) ||
		    ioctl(family->groups[i]->fds[0],
			  on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0))
			err = upmc_fail_closed();
	family->started = on;
	upmc_mutex_unlock(&family->lock);
	return err;
}

static int family_start(struct upmc_source *source)
{
	return set_enabled(to_family(source), true);
}

static int family_stop(struct upmc_source *source)
{
	return set_enabled(to_family(source), false);
}

/* A thread's groups share its time between them, so the least that one was enabled counts once. */
static int fetch(const struct family_source *family, struct totals *totals)
{
	uint64_t enabled_ns = 0;

	*totals = (struct totals){ 0 };
	for (size_t i = 0; i < family->nr_groups; i++) {
		struct {
			uint64_t nr;
			struct totals totals;
		} reading;
		long size;

		if (!upmc_perf_owns(family->groups[i], 0))
			return upmc_fail_closed();
		/* Perf refuses while a child that is exiting has only a part of the group. */
		do
			size = syscall(SYS_read, family->groups[i]->fds[0], &reading,
				       sizeof(reading));
		while (size < 0 && errno == ECHILD && !sched_yield());
		if (size <= 0 || reading.nr != family->nr + 1)
			return upmc_fail_closed();
		for (unsigned int event = 0; event <= family->nr; event++)
			totals->values[event] += reading.totals.values[event];
		totals->running_ns += reading.totals.running_ns;
		enabled_ns = i % family->nr_types ? MIN(enabled_ns, reading.totals.enabled_ns) :
						    reading.totals.enabled_ns;
		totals->enabled_ns += (i + 1) % family->nr_types ? 0 : enabled_ns;
	}
	return 0;
}

static int family_reset(struct upmc_source *source)
{
	struct family_source *family = to_family(source);
	int err;

	upmc_mutex_lock(&family->lock);
	err = fetch(family, &family->base);
	upmc_mutex_unlock(&family->lock);
	return err;
}

/* The clock of groups that are enabled runs whenever one of their threads does, as this one is. */
static bool is_frozen(const struct family_source *family, const struct totals *earlier)
{
	uint64_t deadline = upmc_clock_ns(CLOCK_THREAD_CPUTIME_ID) + COARSEST_CLOCK_NS;
	struct totals later;

	while (!fetch(family, &later) && later.enabled_ns == earlier->enabled_ns)
		if (upmc_clock_ns(CLOCK_THREAD_CPUTIME_ID) > deadline)
			return true;
	return false;
}

static int check(struct family_source *family, const struct totals *now)
{
	uint64_t enabled_ns = now->enabled_ns - family->base.enabled_ns;
	/* The groups of several core types are not read at one instant. */
	uint64_t slack_ns = family->nr_types > 1 ? enabled_ns / 1000 : 0;

	if (now->values[family->nr] != family->base.values[family->nr] ||
	    (family->started && is_frozen(family, now)))
		return upmc_fail(-ESTALE,
				 "prctl() has switched the process's perf events; open a new set");
	if (now->running_ns - family->base.running_ns + slack_ns < enabled_ns)
		return upmc_fail(
			-ESTALE,
			"the events were not counted for all of the time: other events took the counters, or a thread ran on another core type; upmc does not scale counts");
	return 0;
}

static int family_read(struct upmc_source *source, uint64_t *values, bool owner)
{
	struct family_source *family = to_family(source);
	struct totals now;
	int err;

	upmc_mutex_lock(&family->lock);
	err = fetch(family, &now) ?: check(family, &now);
	for (unsigned int i = 0; !err && i < family->nr; i++)
		values[i] = now.values[i] - family->base.values[i];
	upmc_mutex_unlock(&family->lock);
	return err;
}

static void family_disown(struct upmc_source *source)
{
	for (size_t i = 0; i < to_family(source)->nr_groups; i++)
		upmc_perf_ops.disown(&to_family(source)->groups[i]->source);
}

static void close_groups(struct family_source *family)
{
	while (family->nr_groups)
		upmc_perf_ops.close(&family->groups[--family->nr_groups]->source);
	free(family->groups);
	family->groups = NULL;
}

static void family_close(struct upmc_source *source)
{
	close_groups(to_family(source));
	free(source);
}

static const struct upmc_source_ops family_ops = {
	.start = family_start,
	.stop = family_stop,
	.reset = family_reset,
	.read = family_read,
	.disown = family_disown,
	.close = family_close,
};

static int add_thread(struct family_source *family, struct upmc_request *request,
		      const struct perf_place *own, pid_t tid)
{
	struct perf_source **groups = reallocarray(
		family->groups, family->nr_groups + family->nr_types, sizeof(struct perf_source *));
	struct upmc_pmu_info pmus[UPMC_MAX_CORE_PMUS] = { own->pmu };
	struct perf_place place = *own;
	int err = 0;

	if (!groups)
		return upmc_no_memory();
	family->groups = groups;
	place.ancestor = tid;
	place.partial = family->nr_types > 1;
	if (place.partial)
		upmc_pmu_list(pmus);
	for (unsigned int i = 0; !err && i < family->nr_types; i++) {
		place.pmu = pmus[i];
		err = upmc_perf_open_group(&groups[family->nr_groups], request, &place);
		family->nr_groups += !err;
	}
	return err;
}

/* Calls add_thread() for each thread unless @family is NULL. *@digest changes with the list of them. */
static int for_each_thread(struct family_source *family, struct upmc_request *request,
			   const struct perf_place *place, uint64_t *digest)
{
	DIR *folder = opendir("/proc/self/task");
	struct dirent *entry;
	int err = 0;

	if (!folder)
		return upmc_fail(-errno, "cannot list the threads in /proc/self/task: %m");
	for (*digest = 0; !err && (entry = readdir(folder));) {
		pid_t tid = (pid_t)strtol(entry->d_name, NULL, 10);

		*digest = *digest * 1000003 + tid;
		if (tid && family)
			err = add_thread(family, request, place, tid);
	}
	closedir(folder);
	return err;
}

/* A thread that starts meanwhile might both inherit a group and be given one, or neither. */
static int add_threads(struct family_source *family, struct upmc_request *request,
		       const struct perf_place *place)
{
	for (int try = 0; try < MAX_TRIES; try++) {
		uint64_t before = 0, during = 0, after = 0;
		int err = for_each_thread(NULL, request, place, &before)	   ?:
				  for_each_thread(family, request, place, &during) ?:
				  for_each_thread(NULL, request, place, &after);

		if (err ? err != -ESRCH : before == during && during == after)
			return err;
		close_groups(family);
	}
	return upmc_fail(
		-EAGAIN,
		"threads kept starting and ending while the set was opened; open it before they run");
}

int upmc_perf_open_family(struct upmc_source **source, struct upmc_request *request,
			  const struct perf_place *place, bool all_types)
{
	struct family_source *family;
	struct perf_source *trial;
	/* A group for this thread alone shows whether the events exist and fit. */
	int err = upmc_perf_open_group(&trial, request, place);

	if (err)
		return err;
	upmc_perf_ops.close(&trial->source);
	family = calloc(1, sizeof(*family));
	if (!family)
		return upmc_no_memory();
	family->source.ops = &family_ops;
	family->commands = request->family == UPMC_COMMANDS;
	family->nr = request->nr;
	family->nr_types = all_types ? place->nr_pmus : 1;
	pthread_mutex_init(&family->lock, NULL);
	err = family->commands ? add_thread(family, request, place, gettid()) :
				 add_threads(family, request, place);
	if (err)
		family_close(&family->source);
	else
		*source = &family->source;
	return err;
}
