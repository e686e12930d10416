// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The events of PMUv1 and PMUv2, which have no list of them that we could rely on. */
#include "arm.h"

#define LAST_V1_EVENT 0x12
#define LAST_V2_EVENT 0x1d
#define EVENT_A9_INST_RENAMED 0x68
#define EVENT_PC_WRITE_SPEC 0x76

/* The retired loads, stores, branches and unaligned accesses. */
#define RETIRED_BY_KIND (GENMASK(0x07, 0x06) | GENMASK(0x0f, 0x0c))

/* What perf's driver uses on the cores that lack the common event. Both count speculation too. */
static const u8 substitutes[UPMC_NR_GENERIC] = {
	[UPMC_GENERIC_INSTRUCTIONS] = EVENT_A9_INST_RENAMED,
	[UPMC_GENERIC_BRANCHES] = EVENT_PC_WRITE_SPEC,
};

/* From the cores' manuals. An event that a core lacks counts zero. */
static const struct core {
	u32 part;
	u32 lacks;
	enum upmc_generic substituted;
} cores[] = {
	{ ARM_CPU_PART_CORTEX_A9, BIT(0x08) | BIT(0x0e), UPMC_GENERIC_INSTRUCTIONS },
	{ ARM_CPU_PART_CORTEX_A12, RETIRED_BY_KIND | BIT(0x1a), UPMC_GENERIC_BRANCHES },
	{ ARM_CPU_PART_CORTEX_A15, RETIRED_BY_KIND, UPMC_GENERIC_BRANCHES },
	{ ARM_CPU_PART_CORTEX_A17, RETIRED_BY_KIND | BIT(0x1a), UPMC_GENERIC_BRANCHES },
};

u32 upmc_armv7_substitute(enum upmc_generic generic)
{
	return substitutes[generic];
}

static bool does_count(u32 event)
{
	return upmc_arm_try_counters(BIT(0), event);
}

/* Firmware can silence the counters, and an emulator has few events. So the main ones are tried. */
void upmc_armv7_find_events(struct upmc_core_type *type)
{
	unsigned int last = pmu_version() == UPMC_PMU_V1 ? LAST_V1_EVENT : LAST_V2_EVENT;
	u64 events = GENMASK_ULL(last, 0);
	u64 substituted = 0;
	const struct core *core;

	if (!type->counters || !does_count(EVENT_CPU_CYCLES))
		return;
	for (core = cores; core < cores + ARRAY_SIZE(cores); core++) {
		if (core->part != read_cpuid_part())
			continue;
		events &= ~(u64)core->lacks;
		if (does_count(substitutes[core->substituted]))
			substituted = BIT(core->substituted);
	}

	if (!does_count(EVENT_INST_RETIRED))
		events &= ~BIT_ULL(EVENT_INST_RETIRED);
	if (!does_count(EVENT_PC_WRITE_RETIRED) && !(substituted & BIT(UPMC_GENERIC_BRANCHES)))
		events &= ~(BIT_ULL(EVENT_PC_WRITE_RETIRED) | BIT_ULL(EVENT_BR_MIS_PRED));
	if (!does_count(EVENT_L1D_CACHE))
		events &= ~(BIT_ULL(EVENT_L1D_CACHE) | BIT_ULL(EVENT_L1D_CACHE_REFILL));
	type->events[EVENTS_COMMON] = events;
	type->events[EVENTS_SUBSTITUTED] = substituted;
}
