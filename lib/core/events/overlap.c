// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Which events count time, in whatever unit, and which count things that a program does. */
#include <string.h>

#include <upmc/events.h>

#include "arch/arch.h"
#include "base/locale.h"
#include "events/pmu.h"
#include "events/table.h"

static bool generic_event_adds_up(uint64_t config)
{
	return config == PERF_COUNT_HW_INSTRUCTIONS || config == PERF_COUNT_HW_CACHE_REFERENCES ||
	       config == PERF_COUNT_HW_CACHE_MISSES ||
	       config == PERF_COUNT_HW_BRANCH_INSTRUCTIONS || config == PERF_COUNT_HW_BRANCH_MISSES;
}

/* Gives the name of the PMU in the CPU's @id, which it cuts up, or NULL. "cpu" stands for any. */
static const char *pmu_name_in(char *id)
{
	const char *name;

	strsep(&id, "/");
	name = strsep(&id, "/");
	if (!name || !*name || upmc_same_name(name, "cpu"))
		return NULL;
	return name;
}

static bool raw_event_adds_up(uint64_t config)
{
	char id[UPMC_CPU_ID_SIZE];
	struct upmc_pmu_info pmu;

	if (upmc_pmu_of_cpu(&pmu, -1))
		upmc_cpu_id(id, &pmu);
	else
		upmc_cpu_id(id, NULL);
	return upmc_arch_event_adds_up(pmu_name_in(id), config);
}

bool upmc_event_overlaps(const char *event)
{
	struct upmc_encoding encoding = { .size = sizeof(encoding) };

	if (upmc_event_encode(event, &encoding))
		return true;
	switch (encoding.type) {
	case PERF_TYPE_HARDWARE: /* "ticks" is encoded as cycles */
		return !generic_event_adds_up((uint32_t)encoding.config);
	case PERF_TYPE_SOFTWARE:
		return encoding.config == PERF_COUNT_SW_CPU_CLOCK ||
		       encoding.config == PERF_COUNT_SW_TASK_CLOCK;
	case PERF_TYPE_HW_CACHE:
		return false;
	default:
		return !raw_event_adds_up(encoding.config);
	}
}
