/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The PMU's registers, as AArch32 has them. */
#ifndef UPMC_ARM_REGS_ARMV7_H
#define UPMC_ARM_REGS_ARMV7_H

#include <asm/barrier.h>
#include <asm/cputype.h>

#define UPMC_ARM_PROTOCOL UPMC_PROTOCOL_ARMV7
#define PMCR_WANTED PMCR_E
/* ARMv7 has only this bit, which allows writes as well. */
#define ACCESS_COUNTERS PMUSERENR_EN
#define ACCESS_CYCLES PMUSERENR_EN
#define ACCESS_INCREMENT PMUSERENR_EN

#define CP15_pmcr "c12, 0"
#define CP15_pmcntenset "c12, 1"
#define CP15_pmcntenclr "c12, 2"
#define CP15_pmselr "c12, 5"
#define CP15_pmceid0 "c12, 6"
#define CP15_pmceid1 "c12, 7"
#define CP15_pmccntr "c13, 0"
#define CP15_pmxevtyper "c13, 1"
#define CP15_pmxevcntr "c13, 2"
#define CP15_pmuserenr "c14, 0"
#define CP15_pmintenset "c14, 1"
#define CP15_pmintenclr "c14, 2"
#define CP15_pmceid2 "c14, 4"
#define CP15_pmceid3 "c14, 5"

#define pmu_read(reg)                                                           \
	({                                                                      \
		u32 value_;                                                     \
		asm volatile("mrc p15, 0, %0, c9, " CP15_##reg : "=r"(value_)); \
		value_;                                                         \
	})
#define pmu_write(reg, value) asm volatile("mcr p15, 0, %0, c9, " CP15_##reg : : "r"((u32)(value)))

static inline void pmu_mask_interrupts(u32 counters)
{
	pmu_write(pmintenclr, counters);
}

static inline void pmu_unmask_interrupts(u32 counters)
{
	pmu_write(pmintenset, counters);
}

static inline u32 pmu_unmasked_interrupts(void)
{
	return pmu_read(pmintenset);
}

static inline enum upmc_arm_version pmu_version(void)
{
	switch (read_cpuid_part()) {
	/*
	 * The A8 and A9 are older than the field in ID_DFR0. Perf uses no filter on the A5 either.
	 */
	case ARM_CPU_PART_CORTEX_A5:
	case ARM_CPU_PART_CORTEX_A8:
	case ARM_CPU_PART_CORTEX_A9:
		return UPMC_PMU_V1;
	default:
		return upmc_arm_version_of_dfr0(read_cpuid_ext(CPUID_EXT_DFR0));
	}
}

static inline u32 pmu_wide_counters(void)
{
	return 0;
}

static inline bool pmu_has_filter(void)
{
	return pmu_version() != UPMC_PMU_V1;
}

/* The common events from 0 in @events[0], and those from 0x4000 in @events[1]. PMUv3 only. */
static inline void pmu_read_events(u64 *events)
{
	events[0] = (u64)pmu_read(pmceid1) << 32 | pmu_read(pmceid0);
	if (pmu_version() >= UPMC_PMU_V3P1)
		events[1] = (u64)pmu_read(pmceid3) << 32 | pmu_read(pmceid2);
}

static inline bool pmu_kernel_at_el2(void)
{
	return false;
}

/* Returns the selection to put back, for we may have interrupted a reader that depends on it. */
static inline u32 pmu_select(u32 index)
{
	u32 before = pmu_read(pmselr);

	pmu_write(pmselr, index);
	isb(); /* the selection takes effect before the next access through it */
	return before;
}

/* A reader that was interrupted may go on to read PMXEVCNTR, which is undefined for PMCCNTR. */
static inline void pmu_deselect_cycles(void)
{
	if (pmu_read(pmselr) == CYCLE_COUNTER)
		pmu_write(pmselr, 0);
}

/* On PMUv1, selecting PMCCNTR is unpredictable. */
static inline void pmu_filter_cycles(u32 filter)
{
	u32 before;

	if (!pmu_has_filter())
		return;
	before = pmu_select(CYCLE_COUNTER);
	pmu_write(pmxevtyper, filter);
	pmu_write(pmselr, before);
}

static inline void pmu_program(unsigned int index, u32 selector, u64 value)
{
	u32 before;

	if (index == CYCLE_COUNTER) {
		pmu_filter_cycles(selector & ~SELECTOR_EVENT);
		pmu_write(pmccntr, value);
		return;
	}
	before = pmu_select(index);
	pmu_write(pmxevtyper, selector);
	pmu_write(pmxevcntr, value);
	pmu_write(pmselr, before);
}

/* Sets never have PMCCNTR here, so its selector is left out. */
static inline struct pmu_counter pmu_fetch(unsigned int index, bool zero)
{
	struct pmu_counter counter = {};
	u32 before;

	if (index == CYCLE_COUNTER) {
		counter.value = pmu_read(pmccntr);
		if (zero)
			pmu_write(pmccntr, 0);
		return counter;
	}
	before = pmu_select(index);
	counter.selector = pmu_read(pmxevtyper);
	counter.value = pmu_read(pmxevcntr);
	if (zero)
		pmu_write(pmxevcntr, 0);
	pmu_write(pmselr, before);
	return counter;
}

#endif /* UPMC_ARM_REGS_ARMV7_H */
