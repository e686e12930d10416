// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Decides on which core types perf counts a set, so that no event counts as another. */
#include <errno.h>
#include <sched.h>

#include "arch/arch.h"
#include "base/cpus.h"
#include "base/error.h"
#include "events/pmu.h"
#include "set/perf/perf.h"

/* Whether the architecture defines the event, so that it is the same on every core that has it. */
static bool is_architectural(const struct upmc_event *event, const struct upmc_pmu_info *pmu)
{
	if (event->core_type)
		return false;
	/* Perf's generic events stand for common ones wherever there are such. */
	if (event->perf.type == PERF_TYPE_HARDWARE)
		return upmc_arch_is_common_event(pmu->name, 0);
	return upmc_arch_is_common_event(pmu->name, event->abi.config);
}

static const struct upmc_event *first_tied(const struct upmc_request *request,
					   const struct upmc_pmu_info *pmu)
{
	for (unsigned int i = 0; i < request->nr; i++)
		if (!is_architectural(request->events[i], pmu))
			return request->events[i];
	return NULL;
}

/* Perf cannot tell the types of one PMU apart. But it can keep a group to a CPU, and time that. */
static int keep_to_one_cpu(struct perf_place *place, const struct upmc_event *event)
{
	cpu_set_t cpus[UPMC_MAX_CPUS / CPU_SETSIZE];

	if (sched_getaffinity(0, sizeof(cpus), cpus) || CPU_COUNT_S(sizeof(cpus), cpus) != 1)
		return upmc_fail(
			-EXDEV,
			"\"%s\" means another event on each core type, and perf drives them all as one PMU; pin the thread to one CPU first",
			event->name);
	place->only_cpu = sched_getcpu();
	return 0;
}

/* Other threads run where they like, so each core type needs a group that means the same. */
static int open_family(struct upmc_source **source, struct upmc_request *request,
		       const struct perf_place *place)
{
	const struct upmc_event *tied = place->nr_pmus ? first_tied(request, &place->pmu) : NULL;
	bool all_types = place->nr_pmus > 1;

	if (tied && place->nr_pmus == 1 && upmc_arch_cores_differ())
		return upmc_fail(
			-EXDEV,
			"\"%s\" means another event on each core type, and perf drives them all as one PMU",
			tied->name);
	for (unsigned int i = 0; all_types && i < request->nr; i++) {
		const struct upmc_event *event = request->events[i];

		all_types = !event->core_type && (event->perf.type != PERF_TYPE_RAW ||
						  is_architectural(event, &place->pmu));
	}
	return upmc_perf_open_family(source, request, place, all_types);
}

static int open_in_place(struct upmc_source **source, struct upmc_request *request)
{
	struct perf_place place = { .only_cpu = -1 };
	struct perf_source *group;
	int err = 0;

	if (request->events[0]->class == UPMC_CLASS_HARDWARE)
		place.nr_pmus = upmc_pmu_of_cpu(&place.pmu, request->cpu);
	if (request->family)
		return open_family(source, request, &place);
	if (place.nr_pmus && request->cpu < 0) {
		const struct upmc_event *tied = first_tied(request, &place.pmu);

		/* If another type cannot count the set, this one still may. */
		if (!tied && place.nr_pmus > 1 && !upmc_perf_open_sum(source, request))
			return 0;
		if (tied && place.nr_pmus == 1 && upmc_arch_cores_differ())
			err = keep_to_one_cpu(&place, tied);
	}
	err = err ?: upmc_perf_open_group(&group, request, &place);
	if (!err)
		*source = &group->source;
	return err;
}

int upmc_perf_open(struct upmc_source **source, struct upmc_request *request)
{
	if (upmc_perf_first_led(request))
		return upmc_perf_open_led(source, request, open_in_place);
	return open_in_place(source, request);
}
