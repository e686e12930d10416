/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The PMU's registers, as AArch64 has them. */
#ifndef UPMC_ARM_REGS_ARM64_H
#define UPMC_ARM_REGS_ARM64_H

#include <asm/sysreg.h>
#include <asm/virt.h>

#define UPMC_ARM_PROTOCOL UPMC_PROTOCOL_ARM64
#define PMCR_WANTED (PMCR_E | PMCR_LC)
/* None of these has EN, which would allow writes. */
#define ACCESS_COUNTERS (PMUSERENR_CR | PMUSERENR_ER)
#define ACCESS_CYCLES PMUSERENR_CR
#define ACCESS_INCREMENT PMUSERENR_SW

#define pmu_read(reg) read_sysreg(reg##_el0)
#define pmu_write(reg, value) write_sysreg(value, reg##_el0)

static inline void pmu_mask_interrupts(u32 counters)
{
	write_sysreg(counters, pmintenclr_el1);
}

static inline void pmu_unmask_interrupts(u32 counters)
{
	write_sysreg(counters, pmintenset_el1);
}

static inline u32 pmu_unmasked_interrupts(void)
{
	return read_sysreg(pmintenset_el1);
}

static inline enum upmc_arm_version pmu_version(void)
{
	return upmc_arm_version_of_aa64dfr0(read_sysreg(id_aa64dfr0_el1));
}

/* The counters that have 64 bits, if they exist. */
static inline u32 pmu_wide_counters(void)
{
	if (pmu_version() >= UPMC_PMU_V3P5)
		return U32_MAX;
	return BIT(CYCLE_COUNTER);
}

/* The common events from 0 in @events[0], and those from 0x4000 in @events[1]. */
static inline void pmu_read_events(u64 *events)
{
	u64 low = pmu_read(pmceid0), high = pmu_read(pmceid1);

	events[0] = high << 32 | lower_32_bits(low);
	events[1] = (high & GENMASK_ULL(63, 32)) | upper_32_bits(low);
}

static inline bool pmu_has_filter(void)
{
	return true;
}

static inline bool pmu_kernel_at_el2(void)
{
	return is_kernel_in_hyp_mode();
}

/* Nothing here goes through PMSELR_EL0. */
static inline void pmu_deselect_cycles(void)
{
}

/* An instruction names its counter. Going through PMSELR_EL0 would take an ISB each time. */
/* clang-format off */
#define FOR_EVENT_COUNTERS(X)						\
	X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10)		\
	X(11) X(12) X(13) X(14) X(15) X(16) X(17) X(18) X(19) X(20)	\
	X(21) X(22) X(23) X(24) X(25) X(26) X(27) X(28) X(29) X(30)
/* clang-format on */

#define PROGRAM_CASE(n)                            \
	case n:                                    \
		pmu_write(pmevtyper##n, selector); \
		pmu_write(pmevcntr##n, value);     \
		break;

static inline void pmu_filter_cycles(u32 filter)
{
	pmu_write(pmccfiltr, filter);
}

static inline void pmu_program(unsigned int index, u64 selector, u64 value)
{
	switch (index) {
		FOR_EVENT_COUNTERS(PROGRAM_CASE)
	default:
		pmu_filter_cycles(selector & ~SELECTOR_EVENT);
		pmu_write(pmccntr, value);
	}
}

#define FETCH_CASE(n)                                      \
	case n:                                            \
		counter.selector = pmu_read(pmevtyper##n); \
		counter.value = pmu_read(pmevcntr##n);     \
		if (zero)                                  \
			pmu_write(pmevcntr##n, 0);         \
		break;

static __always_inline struct pmu_counter pmu_fetch(unsigned int index, bool zero)
{
	struct pmu_counter counter;

	switch (index) {
		FOR_EVENT_COUNTERS(FETCH_CASE)
	default:
		counter.selector = pmu_read(pmccfiltr) | EVENT_CPU_CYCLES;
		counter.value = pmu_read(pmccntr);
		if (zero)
			pmu_write(pmccntr, 0);
	}
	return counter;
}

#endif /* UPMC_ARM_REGS_ARM64_H */
