/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What tools do that program x86's counters themselves. No tracepoint sees these writes. */
#ifndef STRANGER_X86_H
#define STRANGER_X86_H

#include <asm/processor.h>

#define INTEL_COUNTER 0xc1
#define INTEL_SELECTOR 0x186
#define INTEL_FIXED_CONTROL 0x38d
#define INTEL_GLOBAL_CONTROL 0x38f
#define AMD_SELECTOR 0xc0010200
#define AMD_COUNTER 0xc0010201
#define AMD_GLOBAL_CONTROL 0xc0000301
#define AMD_PERFMON_LEAF 0x80000022
#define AMD_NR_COUNTERS 6

/* Mispredicted branches in user mode, with the counter enabled. */
#define INTEL_OTHER_EVENT 0x4100c5
#define AMD_OTHER_EVENT 0x4100c3

static bool is_intel(void)
{
	return boot_cpu_data.x86_vendor == X86_VENDOR_INTEL;
}

/* The kernel's own helper has moved between headers. */
static u32 eax_of_leaf(u32 leaf)
{
	u32 eax = leaf, ecx = 0;

	asm volatile("cpuid" : "+a"(eax), "+c"(ecx) : : "ebx", "edx");
	return eax;
}

static void write_msr(u32 msr, u32 value)
{
	asm volatile("wrmsr" : : "c"(msr), "a"(value), "d"(0));
}

/* Writes one register of each general counter, given that of the first on either vendor's CPUs. */
static void write_each(u32 intel_msr, u32 amd_msr, u32 value)
{
	unsigned int i;

	if (is_intel()) {
		for (i = 0; i < (eax_of_leaf(0xa) >> 8 & 0xff); i++)
			write_msr(intel_msr + i, value);
	} else {
		for (i = 0; i < AMD_NR_COUNTERS; i++)
			write_msr(amd_msr + 2 * i, value);
	}
}

/* Intel's PMU has a global enable and fixed counters from its second version on. */
static bool is_intel_v2(void)
{
	return is_intel() && (eax_of_leaf(0xa) & 0xff) >= 2;
}

static bool is_amd_v2(void)
{
	return !is_intel() && eax_of_leaf(0x80000000) >= AMD_PERFMON_LEAF &&
	       eax_of_leaf(AMD_PERFMON_LEAF) & 1;
}

static void close_global(void *unused)
{
	if (is_intel_v2())
		write_msr(INTEL_GLOBAL_CONTROL, 0);
	else if (is_amd_v2())
		write_msr(AMD_GLOBAL_CONTROL, 0);
}

static void clear_selectors(void *unused)
{
	write_each(INTEL_SELECTOR, AMD_SELECTOR, 0);
}

static void reprogram(void *unused)
{
	if (is_intel())
		write_each(INTEL_SELECTOR, AMD_SELECTOR, INTEL_OTHER_EVENT);
	else
		write_each(INTEL_SELECTOR, AMD_SELECTOR, AMD_OTHER_EVENT);
}

static void zero_counters(void *unused)
{
	write_each(INTEL_COUNTER, AMD_COUNTER, 0);
}

/* What LIKWID leaves when it exits. */
static void likwid(void *unused)
{
	clear_selectors(NULL);
	if (is_intel_v2())
		write_msr(INTEL_FIXED_CONTROL, 0);
	close_global(NULL);
}

static const struct misdeed misdeeds[] = {
	{ "close-global", close_global },
	{ "clear-selectors", clear_selectors },
	{ "reprogram", reprogram },
	{ "zero-counters", zero_counters },
	{ "likwid", likwid },
};

/* Perf rewrites all that it needs when its events, such as the NMI watchdog's, are next started. */
static void tidy_up(void *unused)
{
}

#endif /* STRANGER_X86_H */
