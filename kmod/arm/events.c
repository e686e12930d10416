// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What an Arm core can count, and the selectors for it. */
#include <linux/bitfield.h>
#include <linux/nospec.h>
#include <linux/topology.h>

#include <asm/cputype.h>

#include "arm.h"

#define NR_COMMON_EVENTS 64
#define EXTENDED_EVENTS 0x4000
/* In MIDR: the implementer and the part, without the revision. */
#define MIDR_CORE_TYPE (GENMASK(31, 24) | GENMASK(15, 4))

/* For each generic event, the Arm event to use and the one to use without that. */
static const u8 generic_events[UPMC_NR_GENERIC][2] = {
	[UPMC_GENERIC_CYCLES] = { EVENT_CPU_CYCLES, EVENT_CPU_CYCLES },
	[UPMC_GENERIC_INSTRUCTIONS] = { EVENT_INST_RETIRED, EVENT_INST_RETIRED },
	[UPMC_GENERIC_CACHE_REFERENCES] = { EVENT_L1D_CACHE, EVENT_L1D_CACHE },
	[UPMC_GENERIC_CACHE_MISSES] = { EVENT_L1D_CACHE_REFILL, EVENT_L1D_CACHE_REFILL },
	[UPMC_GENERIC_BRANCHES] = { EVENT_BR_RETIRED, EVENT_PC_WRITE_RETIRED },
	[UPMC_GENERIC_BRANCH_MISSES] = { EVENT_BR_MIS_PRED, EVENT_BR_MIS_PRED_RETIRED },
};

#ifdef CONFIG_ARM
/* Borrows counter 0, perhaps from perf, to see whether an event counts a little work. */
static bool counts(u32 event)
{
	u32 selection = pmu_select(0), pmcr = pmu_read(pmcr), enabled = pmu_read(pmcntenset);
	u32 selector, value, i, seen;

	pmu_write(pmcntenclr, enabled);
	isb(); /* perf's counters stop before one of them is saved */
	selector = pmu_read(pmxevtyper);
	value = pmu_read(pmxevcntr);

	pmu_program(0, event, 0);
	pmu_write(pmcr, pmcr | PMCR_E);
	pmu_write(pmcntenset, BIT(0));
	isb(); /* ours starts before the work */
	for (i = 0; i < 1000; i++)
		READ_ONCE(generic_events[0][0]);
	pmu_write(pmcntenclr, BIT(0));
	isb(); /* and stops before it is read */
	seen = pmu_read(pmxevcntr);

	pmu_program(0, selector, value);
	pmu_write(pmcr, pmcr);
	pmu_write(pmcntenset, enabled);
	pmu_write(pmselr, selection);
	return seen;
}

/* PMUv2's list of events is optional, and firmware can silence the counters. So, try them. */
static u64 probe_events(void)
{
	u64 events = GENMASK_ULL(EVENT_CHAIN - 1, 0);

	if (!counts(EVENT_CPU_CYCLES))
		return 0;
	if (!counts(EVENT_INST_RETIRED))
		events &= ~BIT_ULL(EVENT_INST_RETIRED);
	if (!counts(EVENT_PC_WRITE_RETIRED))
		events &= ~(BIT_ULL(EVENT_PC_WRITE_RETIRED) | BIT_ULL(EVENT_BR_MIS_PRED));
	if (!counts(EVENT_L1D_CACHE))
		events &= ~(BIT_ULL(EVENT_L1D_CACHE) | BIT_ULL(EVENT_L1D_CACHE_REFILL));
	return events;
}
#else
static u64 probe_events(void)
{
	return 0;
}
#endif

/* Without a PMU its registers trap, so this comes before any of them is touched. */
int upmc_arm_check_version(void)
{
	const char *objection = upmc_arm_objection(pmu_version());

	if (!*objection)
		return 0;
	pr_err("%s\n", objection);
	return -ENODEV;
}

int upmc_arm_describe(struct upmc_core_type *type)
{
	enum upmc_arm_version version = pmu_version();
	int err = upmc_arm_check_version();

	if (err)
		return err;

	type->id = read_cpuid_id() & MIDR_CORE_TYPE;
	type->counters = BIT(FIELD_GET(PMCR_N, pmu_read(pmcr))) - 1;
	type->config = version >= UPMC_PMU_V3P1 ? 0xffff : version == UPMC_PMU_V3 ? 0x3ff : 0xff;
	if (version >= UPMC_PMU_V3)
		pmu_read_events(type->events);
	else if (type->counters)
		type->events[0] = probe_events();
	if (!type->events[0]) {
		pr_err("the counters do not count; firmware must allow non-invasive debug\n");
		return -ENODEV;
	}

	/*
	 * ARMv7's perf driver has no other counter for cycles, and on a core with several threads
	 * PMCCNTR also counts while this one waits.
	 */
	if (IS_ENABLED(CONFIG_ARM64)) {
		if (version >= UPMC_PMU_V3P5)
			type->wide = type->counters;
		type->wide |= BIT(CYCLE_COUNTER);
		if (cpumask_weight(topology_sibling_cpumask(smp_processor_id())) <= 1)
			type->counters |= BIT(CYCLE_COUNTER);
	}
	return 0;
}

/* Only the common events are listed. Of the implementer's own, we can check just the width. */
static bool implements(const struct upmc_core_type *type, u32 event)
{
	if (event & ~type->config)
		return false;
	if (event < NR_COMMON_EVENTS)
		return type->events[0] & BIT_ULL(event);
	if (event - EXTENDED_EVENTS < NR_COMMON_EVENTS)
		return type->events[1] & BIT_ULL(event - EXTENDED_EVENTS);
	return true;
}

int upmc_arm_encode(struct upmc_counter *counter, const struct upmc_core_type *type)
{
	u64 event = counter->event.config;

	if (!(counter->event.flags & UPMC_EVENT_RAW)) {
		const u8 *choices = generic_events[array_index_nospec((u32)event, UPMC_NR_GENERIC)];

		event = implements(type, choices[0]) ? choices[0] : choices[1];
	}
	/* CHAIN counts the overflows of a neighbour, which may be anyone's counter. */
	if (event > SELECTOR_EVENT || event == EVENT_CHAIN)
		return UPMC_REFUSAL_SELECTOR;
	if (!implements(type, event))
		return UPMC_REFUSAL_ABSENT;

	counter->selector = event | pmu_filter(counter->event.flags);
	counter->candidates = type->counters;
	if (event != EVENT_CPU_CYCLES)
		counter->candidates &= ~BIT(CYCLE_COUNTER);
	return UPMC_REFUSAL_NONE;
}
