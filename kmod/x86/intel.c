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

/*
 * The events that are silently wrong on some of the first four counters. Neither perf nor libpfm4
 * will tell which. Going by the perfmon version restricts a few events more than their CPU asks
 * for, but it also covers CPUs that are not out yet.
 */
static const struct constraint {
	u8 first_version, last_version;
	u8 event;
	u8 umask; /* applies if the unit mask has any of these bits; 0 for always */
	u8 counters;
} constraints[] = {
	{ 2, U8_MAX, 0x00, 0x00, 0 }, /* perf's names for the fixed counters */
	{ 3, 3, 0x48, 0x00, BIT(2) }, /* L1D_PEND_MISS */
	{ 3, 3, 0xa3, 0x0a, BIT(2) }, /* CYCLE_ACTIVITY with a pending L1D miss */
	{ 3, 4, 0xc0, 0x01, BIT(1) }, /* INST_RETIRED.PREC_DIST */
	{ 3, 3, 0xcd, 0x00, BIT(3) }, /* MEM_TRANS_RETIRED */
	{ 3, 3, 0xd0, 0x00, 0 }, /* these four leak into the sibling thread's counter */
	{ 3, 3, 0xd1, 0x00, 0 },	   { 3, 3, 0xd2, 0x00, 0 }, { 3, 3, 0xd3, 0x00, 0 },
	{ 5, U8_MAX, 0xa4, 0x0c, BIT(0) }, /* TOPDOWN's speculation slots */
	{ 5, U8_MAX, 0xcd, 0x02, BIT(0) }, /* MEM_TRANS_RETIRED.STORE_SAMPLE */
	{ 5, U8_MAX, 0xce, 0x00, BIT(0) }, /* AMX_OPS_RETIRED */
	{ 6, U8_MAX, 0x48, 0x01, BIT(2) }, /* L1D_PENDING.LOAD */
	{ 6, U8_MAX, 0x75, 0x03, 0 }, /* big and small cores disagree */
	{ 6, U8_MAX, 0xa3, 0x08, BIT(2) }, /* CYCLE_ACTIVITY with a pending L1D miss */
	{ 6, U8_MAX, 0xa4, 0x10, BIT(3) }, /* TOPDOWN.MEMORY_BOUND_SLOTS */
	{ 6, U8_MAX, 0xb1, 0x01, BIT(3) }, /* UOPS_EXECUTED.THREAD */
	{ 6, U8_MAX, 0xd3, 0x20, BIT(0) }, /* the small cores' L3 misses by source */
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

static u32 intel_candidates(u64 config)
{
	u8 event = config, umask = config >> 8;
	const struct constraint *constraint;
	u32 counters = LOW_COUNTERS;
	unsigned int i;

	for (i = 0; i < UPMC_NR_GENERIC; i++)
		if ((u16)config == upmc_intel.generic[i])
			return U32_MAX;

	for (constraint = constraints; constraint < constraints + ARRAY_SIZE(constraints);
	     constraint++)
		if (version >= constraint->first_version && version <= constraint->last_version &&
		    event == constraint->event && (!constraint->umask || umask & constraint->umask))
			counters &= constraint->counters;
	return counters && upmc_x86_selector_suffices(config) ? counters : 0;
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
