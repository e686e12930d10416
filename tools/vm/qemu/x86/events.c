// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * What each counter counts. Every instruction takes one cycle, and events other than instructions,
 * cycles and branches never happen. With "pmu-sibling-leak", each memory event happens once for
 * each branch.
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "state.h"

#define SELECT_CODE 0xffULL
#define SELECT_EVENT 0xf0000ffffULL /* with the unit mask and AMD's high bits */
#define SELECT_FILTERS 0xff840000ULL /* the threshold, its inversion and edge detection */

#define EVENT_INSTRUCTIONS 0x00c0
#define INTEL_CYCLES 0x003c
#define INTEL_REF_CYCLES 0x013c
#define INTEL_BRANCHES 0x00c4
#define INTEL_FIRST_MEMORY_CODE 0xd0
#define INTEL_LAST_MEMORY_CODE 0xd3
#define AMD_CYCLES 0x0076
#define AMD_BRANCHES 0x00c2

/* Fixed counters are described by the selector that would make a general counter do the same. */
uint64_t pmu_selector(const struct pmu *pmu, int i)
{
	static const uint64_t events[MAX_FIXED] = { EVENT_INSTRUCTIONS, INTEL_CYCLES,
						    INTEL_REF_CYCLES };
	uint64_t ctrl, select;

	if (i < FIXED_BASE)
		return pmu->select[i];

	ctrl = pmu->fixed_ctrl >> FIXED_STRIDE * (i - FIXED_BASE);
	select = events[i - FIXED_BASE] | SELECT_ENABLE;
	if (ctrl & FIXED_OS)
		select |= SELECT_OS;
	if (ctrl & FIXED_USR)
		select |= SELECT_USR;
	if (ctrl & FIXED_INT)
		select |= SELECT_INT;
	if (ctrl & FIXED_RDPMC_USER_DISABLE)
		select |= SELECT_RDPMC_USER_DISABLE;
	return select;
}

/* From Sandy Bridge to Haswell, the memory events also count into the sibling thread's counter. */
bool pmu_leaks(const struct pmu *pmu, uint64_t select)
{
	uint64_t code = select & SELECT_CODE;

	return pmu->cpu->pmu_sibling_leak && code >= INTEL_FIRST_MEMORY_CODE &&
	       code <= INTEL_LAST_MEMORY_CODE;
}

/* What a selector counts while @instructions run in @ring, @branches of them being branches. */
uint64_t pmu_increment(const struct pmu *pmu, uint64_t select, int ring, uint64_t instructions,
		       uint64_t branches)
{
	uint64_t event = select & SELECT_EVENT;
	uint64_t threshold = extract64(select, 24, 8);
	uint64_t count = 0;

	if (!(select & SELECT_ENABLE) || !(select & (ring ? SELECT_USR : SELECT_OS)))
		return 0;

	if (event == EVENT_INSTRUCTIONS || event == (pmu->amd ? AMD_CYCLES : INTEL_CYCLES) ||
	    (!pmu->amd && event == INTEL_REF_CYCLES))
		count = instructions;
	else if (event == (pmu->amd ? AMD_BRANCHES : INTEL_BRANCHES) || pmu_leaks(pmu, select))
		count = branches;

	/* Nothing happens twice in a cycle, so no threshold above one is ever reached. */
	if (threshold > 1)
		count = 0;
	if (threshold && (select & SELECT_INVERT))
		count = instructions - MIN(count, instructions);
	return count;
}

/*
 * A frozen counter keeps what is written to it, as one does that KVM's host has no room for. An
 * Intel host can still back plain cycles and instructions with its fixed counters. AMD has none.
 */
bool pmu_is_frozen(const struct pmu *pmu, int i)
{
	uint64_t event;

	if (i >= FIXED_BASE)
		return pmu->cpu->pmu_frozen_fixed & BIT(i - FIXED_BASE);
	if (!(pmu->cpu->pmu_frozen & BIT(i)))
		return false;
	if (pmu->amd)
		return true;

	event = pmu->select[i] & (SELECT_EVENT | SELECT_FILTERS);
	return event != EVENT_INSTRUCTIONS && event != INTEL_CYCLES;
}
