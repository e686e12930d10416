// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * The general counters of Intel's architectural perfmon, version 2 and later. The fixed ones are
 * of no use: they share one control register, which perf rewrites whole.
 */
#include "x86.h"

#define PERFMON_LEAF 0xa
#define CORE_TYPE_LEAF 0x1a
#define CAPABILITY_FULL_WIDTH BIT_ULL(13)

/* Only these have their MSRs at the addresses that every version knows. */
#define MAX_COUNTERS 8U
/* Where there are more counters, about half of all events still need one of the first four. */
#define LOW_COUNTERS 0xf
/* With the TSX_FORCE_ABORT microcode, a transaction corrupts this one. */
#define TSX_COUNTER BIT(3)

/* The bit of CPUID that says that a generic event is missing. */
static const u8 missing_bits[UPMC_NR_GENERIC] = {
	[UPMC_GENERIC_CYCLES] = 0,	     [UPMC_GENERIC_INSTRUCTIONS] = 1,
	[UPMC_GENERIC_CACHE_REFERENCES] = 3, [UPMC_GENERIC_CACHE_MISSES] = 4,
	[UPMC_GENERIC_BRANCHES] = 5,	     [UPMC_GENERIC_BRANCH_MISSES] = 6,
};

/* CPUID is slow, above all in a virtual machine. All cores of a machine have the same version. */
static u8 version;

static bool has_full_width_writes(void)
{
	u64 capabilities;

	if (!boot_cpu_has(X86_FEATURE_PDCM))
		return false;
	rdmsrq(MSR_IA32_PERF_CAPABILITIES, capabilities);
	return capabilities & CAPABILITY_FULL_WIDTH;
}

static int intel_describe(struct upmc_core_type *type)
{
	u32 missing, unused, i;
	union cpuid10_eax eax;

	cpuid(PERFMON_LEAF, &eax.full, &missing, &unused, &unused);
	if (!boot_cpu_has(X86_FEATURE_ARCH_PERFMON) || eax.split.version_id < 2) {
		pr_err("this CPU lacks version 2 of Intel's architectural perfmon\n");
		return -ENODEV;
	}
	if (eax.split.bit_width < 48 || !has_full_width_writes()) {
		pr_err("this CPU lacks full-width writes to 48-bit counters; use the perf back end\n");
		return -ENODEV;
	}
	version = eax.split.version_id;

	if (boot_cpu_has(X86_FEATURE_HYBRID_CPU))
		type->id = cpuid_eax(CORE_TYPE_LEAF);
	type->counters = BIT(min_t(u32, eax.split.num_counters, MAX_COUNTERS)) - 1;
	if (boot_cpu_has(X86_FEATURE_TSX_FORCE_ABORT) &&
	    !boot_cpu_has(X86_FEATURE_RTM_ALWAYS_ABORT))
		type->counters &= ~TSX_COUNTER;
	type->config = SELECTOR_CONFIG;
	for (i = 0; i < UPMC_NR_GENERIC; i++)
		if (missing_bits[i] < eax.split.mask_length && !(missing & BIT(missing_bits[i])))
			type->events[0] |= BIT(i);
	return 0;
}

/* From Sandy Bridge to Haswell, these events also count into the sibling thread's counter. */
static bool leaks_to_sibling(u8 event)
{
	return version == 3 && event >= 0xd0 && event <= 0xd3;
}

/* The few events that are tied to a single counter are the caller's to narrow down. */
static int intel_candidates(u64 config)
{
	u8 event = config & ARCH_PERFMON_EVENTSEL_EVENT;
	unsigned int i;
	int err;

	for (i = 0; i < UPMC_NR_GENERIC; i++)
		if ((u16)config == upmc_intel.generic[i])
			return ANY_COUNTER;
	/* Event 0 is perf's name for the fixed counters. */
	if (!event || leaks_to_sibling(event))
		return 0;
	err = upmc_x86_check_selector(config);
	if (err)
		return err == -ENOMEM ? err : 0;
	return LOW_COUNTERS;
}

static void intel_name(char *name, size_t size)
{
	snprintf(name, size, "Intel perfmon v%u", version);
}

const struct upmc_x86_vendor upmc_intel = {
	.selector_msr = MSR_ARCH_PERFMON_EVENTSEL0,
	.counter_msr = MSR_IA32_PMC0,
	.stride = 1,
	.generic[UPMC_GENERIC_CYCLES] = 0x003c,
	.generic[UPMC_GENERIC_INSTRUCTIONS] = 0x00c0,
	.generic[UPMC_GENERIC_CACHE_REFERENCES] = 0x4f2e,
	.generic[UPMC_GENERIC_CACHE_MISSES] = 0x412e,
	.generic[UPMC_GENERIC_BRANCHES] = 0x00c4,
	.generic[UPMC_GENERIC_BRANCH_MISSES] = 0x00c5,
	.describe = intel_describe,
	.candidates = intel_candidates,
	.name = intel_name,
};
