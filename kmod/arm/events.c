// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The selectors for a core's events. */
#include <linux/nospec.h>

#include "arm.h"

/* For each generic event, the Arm event to use, and a second choice for a core that lacks it. */
static const u8 generic_events[UPMC_NR_GENERIC][2] = {
	[UPMC_GENERIC_CYCLES] = { EVENT_CPU_CYCLES, EVENT_CPU_CYCLES },
	[UPMC_GENERIC_INSTRUCTIONS] = { EVENT_INST_RETIRED, EVENT_INST_RETIRED },
	[UPMC_GENERIC_CACHE_REFERENCES] = { EVENT_L1D_CACHE, EVENT_L1D_CACHE },
	[UPMC_GENERIC_CACHE_MISSES] = { EVENT_L1D_CACHE_REFILL, EVENT_L1D_CACHE_REFILL },
	[UPMC_GENERIC_BRANCHES] = { EVENT_BR_RETIRED, EVENT_PC_WRITE_RETIRED },
	[UPMC_GENERIC_BRANCH_MISSES] = { EVENT_BR_MIS_PRED, EVENT_BR_MIS_PRED_RETIRED },
};

bool upmc_arm_is_common(u64 config)
{
	return (config & ~(u64)EXTENDED_EVENTS) < NR_COMMON_EVENTS;
}

/* Only the common events are listed. Of the implementer's own, we can check just the width. */
static bool implements(const struct upmc_core_type *type, u32 event)
{
	unsigned int word = event & EXTENDED_EVENTS ? EVENTS_EXTENDED : EVENTS_COMMON;

	if (event & ~type->config)
		return false;
	if (!upmc_arm_is_common(event))
		return true;
	return type->events[word] & BIT_ULL(event % NR_COMMON_EVENTS);
}

static u32 generic_event(const struct upmc_core_type *type, enum upmc_generic generic)
{
	const u8 *choices = generic_events[generic];

	if (IS_ENABLED(CONFIG_ARM) && type->events[EVENTS_SUBSTITUTED] & BIT(generic))
		return upmc_armv7_substitute(generic);
	return implements(type, choices[0]) ? choices[0] : choices[1];
}

int upmc_arm_encode(struct upmc_pmc *pmc, const struct upmc_core_type *type, u32 *refusal)
{
	u32 filter = pmu_filter(pmc->event.flags);
	u64 event = pmc->event.config;

	if (!(pmc->event.flags & UPMC_EVENT_RAW))
		event = generic_event(type, array_index_nospec((u32)event, UPMC_NR_GENERIC));
	/* CHAIN counts the overflows of a neighbour, which may be anyone's counter. */
	if (event > SELECTOR_EVENT || event == EVENT_CHAIN)
		return upmc_refuse(refusal, UPMC_REFUSAL_SELECTOR);
	if (!implements(type, event))
		return upmc_refuse(refusal, UPMC_REFUSAL_ABSENT);
	if (filter && !pmu_has_filter())
		return upmc_refuse(refusal, UPMC_REFUSAL_MODE);

	pmc->selector = event | filter;
	pmc->candidates = type->counters;
	if (event != EVENT_CPU_CYCLES)
		pmc->candidates &= ~BIT(CYCLE_COUNTER);
	return 0;
}
