// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Decides on which core types perf counts a set, so that no event counts as another. */
#include <errno.h>
#include <sched.h>
#include <stdio.h>

#include "arch/arch.h"
#include "base/cpus.h"
#include "base/error.h"
#include "events/core_types.h"
#include "events/pmu.h"
#include "set/perf/perf.h"

/* Whether the architecture defines the event, so that it is the same on every core that has it. */
static bool is_architectural(const struct upmc_event *event, const struct upmc_pmu_info *pmu)
{
	if (event->core_type)
		return false;
	/* If the architecture has common events at all, perf's generic events are among them. */
	if (event->perf.type == PERF_TYPE_HARDWARE)
		return upmc_arch_is_common_event(pmu->name, 0);
	return upmc_arch_is_common_event(pmu->name, event->abi.config);
}

static bool all_are_architectural(const struct upmc_request *request,
				  const struct upmc_pmu_info *pmu)
{
	for (unsigned int i = 0; i < request->nr; i++)
		if (!is_architectural(request->events[i], pmu))
			return false;
	return true;
}

/*
 * If perf drives cores of several types as one PMU, it cannot tell them apart. This then gives the
 * first event that means something else on each, and otherwise NULL.
 */
static const struct upmc_event *first_ambiguous(const struct upmc_request *request,
						const struct perf_place *place)
{
	if (place->nr_pmus != 1)
		return NULL;
	for (unsigned int i = 0; i < request->nr; i++) {
		const struct upmc_event *event = request->events[i];

		/* A driver that knows of no types gives a generic event the architecture's code. */
		if (event->perf.type == PERF_TYPE_HARDWARE || is_architectural(event, &place->pmu))
			continue;
		if (!upmc_cores_differ())
			return NULL;
		return event;
	}
	return NULL;
}

static bool is_on_one_cpu(void)
{
	cpu_set_t cpus[UPMC_MAX_CPUS / CPU_SETSIZE];

	return !sched_getaffinity(0, sizeof(cpus), cpus) && CPU_COUNT_S(sizeof(cpus), cpus) == 1;
}

/*
 * Perf can still keep a group to one CPU, and its times then show whether the thread has left. On
 * an Intel hybrid any thread may open such a set, as it may under a kernel that knows the types.
 */
static int keep_to_one_cpu(struct perf_place *place, const struct upmc_event *event)
{
	if (!is_on_one_cpu() && !upmc_arch_is_hybrid())
		return upmc_fail(
			-EXDEV,
			"\"%s\" means another event on each core type, and perf drives them all as one PMU; pin the thread to one CPU first",
			event->name);
	place->only_cpu = sched_getcpu();
	return 0;
}

static bool all_types_can_count(const struct upmc_request *request, const struct upmc_pmu_info *pmu)
{
	for (unsigned int i = 0; i < request->nr; i++) {
		const struct upmc_event *event = request->events[i];

		if (event->core_type)
			return false;
		if (event->perf.type == PERF_TYPE_RAW && !is_architectural(event, pmu))
			return false;
	}
	return true;
}

/* Returns 0 if the cores of @pmu can count the request, wherever the caller is. */
static int try_on_type(const struct upmc_request *request, struct perf_place place,
		       const struct upmc_pmu_info *pmu)
{
	struct upmc_request trial = *request; /* a failure must leave the request as it is */
	struct perf_group *group;
	int err;

	place.pmu = *pmu;
	place.per_core_type = true;
	err = upmc_perf_open_group(&group, &trial, &place);
	if (err)
		return err;
	upmc_perf_group_ops.close(&group->source);
	return 0;
}

static int fail_unpinned(const struct upmc_request *request, const struct upmc_pmu_info *pmu)
{
	return upmc_fail(
		-EXDEV,
		"a set with \"%.200s\" needs one core type; keep the program to the CPUs of %s, as with \"taskset -c %.100s\"",
		request->events[0]->name, pmu->name, pmu->cpus);
}

/* The caller's core type has refused the request with @err. This names another that would not. */
static int suggest_other_type(const struct upmc_request *request, const struct perf_place *place,
			      int err)
{
	struct upmc_pmu_info pmus[UPMC_MAX_CORE_PMUS];
	unsigned int nr = upmc_pmu_list(pmus);
	char reason[UPMC_ERRMSG_SIZE];

	if (err != -EOPNOTSUPP && err != -EXDEV)
		return err;
	snprintf(reason, sizeof(reason), "%s", upmc_errmsg());
	for (unsigned int i = 0; i < nr; i++)
		if (pmus[i].type != place->pmu.type && !try_on_type(request, *place, &pmus[i]))
			return fail_unpinned(request, &pmus[i]);
	return upmc_fail(err, "%s", reason);
}

/*
 * New threads run where they like, so each core type should have a group that means the same.
 * Failing that, one type will do if they inherit a confinement to it. A read shows if one has left.
 * Inlined, this would add its lists of PMUs to the stack of every open.
 */
static __attribute__((noinline)) int open_inherited_on_types(struct upmc_source **source,
							     struct upmc_request *request,
							     const struct perf_place *place)
{
	bool confined = upmc_pmu_confines_thread(&place->pmu);
	int err;

	if (all_types_can_count(request, &place->pmu)) {
		err = upmc_perf_open_inherited(source, request, place, true);
		if (!err)
			return 0;
		if (!confined && err != -EOPNOTSUPP && err != -EXDEV)
			return err;
	}
	if (confined) {
		err = upmc_perf_open_inherited(source, request, place, false);
	} else {
		err = try_on_type(request, *place, &place->pmu);
		if (!err)
			return fail_unpinned(request, &place->pmu);
	}
	if (err)
		return suggest_other_type(request, place, err);
	return 0;
}

static int open_inherited(struct upmc_source **source, struct upmc_request *request,
			  const struct perf_place *place)
{
	const struct upmc_event *ambiguous = first_ambiguous(request, place);

	if (place->nr_pmus > 1)
		return open_inherited_on_types(source, request, place);
	if (ambiguous)
		return upmc_fail(
			-EXDEV,
			"\"%s\" means another event on each core type, and perf drives them all as one PMU",
			ambiguous->name);
	return upmc_perf_open_inherited(source, request, place, false);
}

static int open_one_group(struct upmc_source **source, struct upmc_request *request,
			  const struct perf_place *place)
{
	struct perf_group *group;
	int err;

	err = upmc_perf_open_group(&group, request, place);
	if (err)
		return err;
	*source = &group->source;
	return 0;
}

/* Opens hardware events for the calling thread, which may move between core types. */
static int open_for_thread(struct upmc_source **source, struct upmc_request *request,
			   struct perf_place *place)
{
	const struct upmc_event *ambiguous = first_ambiguous(request, place);
	int err;

	if (place->nr_pmus > 1 && all_are_architectural(request, &place->pmu)) {
		/* If another type cannot count the set, the caller's own still may. */
		if (!upmc_perf_open_sum(source, request))
			return 0;
	} else if (ambiguous) {
		err = keep_to_one_cpu(place, ambiguous);
		if (err)
			return err;
	}
	return open_one_group(source, request, place);
}

int upmc_perf_open_in_order(struct upmc_source **source, struct upmc_request *request)
{
	struct perf_place place = { .only_cpu = -1 };

	if (request->events[0]->class == UPMC_CLASS_HARDWARE)
		place.nr_pmus = upmc_pmu_of_cpu(&place.pmu, request->cpu);
	if (request->inherit)
		return open_inherited(source, request, &place);
	if (place.nr_pmus && request->cpu < 0)
		return open_for_thread(source, request, &place);
	return open_one_group(source, request, &place);
}
