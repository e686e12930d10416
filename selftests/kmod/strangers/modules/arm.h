/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What the modules that open Arm's counters to user mode do, when they come and when they go. */
#ifndef STRANGER_ARM_H
#define STRANGER_ARM_H

#include <linux/bitfield.h>

#include <asm/barrier.h>

#define PMCR_E BIT(0)
#define PMCR_P BIT(1)
#define PMCR_C BIT(2)
#define PMCR_D BIT(3)
#define PMCR_N GENMASK(15, 11)
#define CYCLE_COUNTER 31
#define EVENT_EXCEPTION_TAKEN 0x09
#define SELECTOR_NO_USER BIT(30)

#ifdef CONFIG_ARM64
#define PMCR_LC BIT(6) /* overrides the divider */
#define PMU_WRITE(name, cp15, value) asm volatile("msr " name "_el0, %0\nisb" : : "r"((u64)(value)))
#define READ_PMCR "mrs %0, pmcr_el0"
#else
#define PMCR_LC 0
#define PMU_WRITE(name, cp15, value) \
	asm volatile("mcr p15, 0, %0, c9, " cp15 "\nisb" : : "r"((u32)(value)))
#define READ_PMCR "mrc p15, 0, %0, c9, c12, 0"
#endif

static unsigned long read_pmcr(void)
{
	unsigned long pmcr;

	asm volatile(READ_PMCR : "=r"(pmcr));
	return pmcr;
}

static void change_pmcr(unsigned long clear, unsigned long set)
{
	PMU_WRITE("pmcr", "c12, 0", (read_pmcr() & ~clear) | set);
}

static void zero_counters(void *unused)
{
	change_pmcr(0, PMCR_E | PMCR_P | PMCR_C);
}

static void switch_off(void *unused)
{
	change_pmcr(PMCR_E, 0);
}

static void divide(void *unused)
{
	change_pmcr(PMCR_LC, PMCR_D);
}

static void disable_counters(void *unused)
{
	PMU_WRITE("pmcntenclr", "c12, 2", U32_MAX);
}

static void enable_counters(void *unused)
{
	PMU_WRITE("pmcntenset", "c12, 1", U32_MAX);
}

static void program(unsigned int index, u32 selector)
{
	PMU_WRITE("pmselr", "c12, 5", index);
	PMU_WRITE("pmxevtyper", "c13, 1", selector);
}

static void reprogram(void *unused)
{
	unsigned int i;

	for (i = 0; i < FIELD_GET(PMCR_N, read_pmcr()); i++)
		program(i, EVENT_EXCEPTION_TAKEN);
}

static void filter_cycles(void *unused)
{
	program(CYCLE_COUNTER, SELECTOR_NO_USER);
}

static void revoke_access(void *unused)
{
	PMU_WRITE("pmuserenr", "c14, 0", 0);
}

static const struct misdeed misdeeds[] = {
	{ "zero-counters", zero_counters },
	{ "switch-off", switch_off },
	{ "divide", divide },
	{ "disable-counters", disable_counters },
	{ "enable-counters", enable_counters },
	{ "reprogram", reprogram },
	{ "filter-cycles", filter_cycles },
	{ "revoke-access", revoke_access },
};

static void tidy_up(void *unused)
{
	change_pmcr(PMCR_D, PMCR_LC);
}

#endif /* STRANGER_ARM_H */
