// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * The general counters of Intel's architectural perfmon, version 2 and later. The fixed ones are
 * of no use: they share one control register, which perf rewrites whole.
 */
#include "perf/perf.h"

#define PERFMON_LEAF 0xa
#define CORE_TYPE_LEAF 0x1a
#define CAPABILITY_FULL_WIDTH BIT_ULL(13)

/* Where there are more counters, about half of all events still need one of the first four. */
#define LOW_COUNTERS 0xf
/* With the TSX_FORCE_ABORT microcode, a transaction corrupts this counter. */
#define TSX_COUNTER BIT(3)
/* AnyThread, and the TSX filters and all else in a selector's upper half. */
#define PERF_ONLY_CONFIG (ARCH_PERFMON_EVENTSEL_ANY | GENMASK_ULL(63, 32))

/* The bit of CPUID that says that a generic event is missing. */
static const u8 missing_bits[UPMC_NR_GENERIC] = {
	[UPMC_GENERIC_CYCLES] = 0,	     [UPMC_GENERIC_INSTRUCTIONS] = 1,
	[UPMC_GENERIC_CACHE_REFERENCES] = 3, [UPMC_GENERIC_CACHE_MISSES] = 4,
	[UPMC_GENERIC_BRANCHES] = 5,	     [UPMC_GENERIC_BRANCH_MISSES] = 6,
};

/* These are kept because CPUID is slow, above all in a virtual machine. */
static u8 version; /* the same on all cores */
static u8 nr_fixed = U8_MAX; /* the fewest that any core has */

static bool has_full_width_writes(void)
{
	u64 capabilities;

	if (!boot_cpu_has(X86_FEATURE_PDCM))
		return false;
	rdmsrq(MSR_IA32_PERF_CAPABILITIES, capabilities);
	return capabilities & CAPABILITY_FULL_WIDTH;
}

/* Broadwell has counters 4 to 7 with Hyper-Threading off, but they cannot count user mode alone. */
static bool is_broadwell(void)
{
	u8 model = boot_cpu_data.x86_model;

	return boot_cpu_data.x86 == 6 &&
	       (model == 0x3d || model == 0x47 || model == 0x4f || model == 0x56);
}

static int intel_describe(struct upmc_core_type *type)
{
	u32 missing, unused, i;
	union cpuid10_eax eax;
	union cpuid10_edx edx;

	cpuid(PERFMON_LEAF, &eax.full, &missing, &unused, &edx.full);
	if (!boot_cpu_has(X86_FEATURE_ARCH_PERFMON) || eax.split.version_id < 2) {
		pr_err("this CPU lacks version 2 of Intel's architectural perfmon\n");
		return -ENODEV;
	}
	if (eax.split.bit_width < 48 || !has_full_width_writes()) {
		pr_err("this CPU lacks full-width writes to 48-bit counters; use the perf back end\n");
		return -ENODEV;
	}
	version = eax.split.version_id;
	nr_fixed = min_t(u8, nr_fixed, edx.split.num_counters_fixed);

	if (upmc_x86_is_hybrid())
		type->id = cpuid_eax(CORE_TYPE_LEAF);
	type->counters = BIT(min_t(u32, eax.split.num_counters, MAX_COUNTERS)) - 1;
	if (boot_cpu_has(X86_FEATURE_TSX_FORCE_ABORT) && !upmc_intel_always_aborts())
		type->counters &= ~TSX_COUNTER;
	if (is_broadwell())
		type->counters &= LOW_COUNTERS;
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

static bool is_generic(u16 event_and_umask)
{
	unsigned int i;

	for (i = 0; i < UPMC_NR_GENERIC; i++)
		if (event_and_umask == upmc_intel.generic[i])
			return true;
	return false;
}

/* A few events need one particular counter. The program names that one when it creates the set. */
static int intel_candidates(u64 config, u32 *counters)
{
	u8 event = config & ARCH_PERFMON_EVENTSEL_EVENT;
	int err;

	if (is_generic(config)) {
		*counters = ANY_COUNTER;
		return 0;
	}

	*counters = 0;
	/* Event 0 is perf's name for the fixed counters. */
	if (!event || leaks_to_sibling(event))
		return 0;
	err = upmc_perf_check_selector(config);
	if (err == -ENOMEM)
		return err;
	if (!err)
		*counters = LOW_COUNTERS;
	return 0;
}

/*
 * The events that perf does not put on counter 0. Perf's own tables are private and differ between
 * models, so @lowest is the highest such bound of any model. In perfmon versions 4 and 5, Skylake
 * to Meteor Lake, only the entries with @in_every_version apply.
 */
static const struct tied_event {
	u8 event;
	u8 umask; /* the rule holds if one of these bits is set */
	u8 lowest;
	bool in_every_version;
} tied_events[] = {
	{ 0xc0, 0x01, 1, true }, /* precise instructions, which also stand in for precise cycles */
	{ 0xcd, 0x03, 3, true }, /* memory latency */
	{ 0x48, 0x01, 2 }, /* pending L1D misses */
	{ 0x75, 0x03, 2 }, /* decoders in use */
	{ 0xa3, 0x0a, 2 }, /* cycles with a pending L1D miss */
	{ 0xa4, 0x10, 3 }, /* slots lost to memory */
	{ 0xb1, 0x01, 3 }, /* micro-operations executed */
	{ 0xb7, 0x0e, 3 }, /* off-core responses */
};

static u8 lowest_counter(u8 event, u8 umask)
{
	const struct tied_event *tied;

	for (tied = tied_events; tied < tied_events + ARRAY_SIZE(tied_events); tied++) {
		if (tied->event != event || !(tied->umask & umask))
			continue;
		if (tied->in_every_version || version < 4 || version > 5)
			return tied->lowest;
	}
	return 0;
}

static struct upmc_x86_needs intel_needs(const struct perf_event *event)
{
	u64 config = event->hw.config & (SELECTOR_CONFIG | PERF_ONLY_CONFIG);
	struct upmc_x86_needs needs = {};

	/* Event 0 names a fixed counter or a top-down event, which need no general counter. */
	if (!(config & ARCH_PERFMON_EVENTSEL_EVENT))
		return needs;
	needs.general = 1;
	needs.lowest = lowest_counter(config, config >> 8);
	if (event->attr.precise_ip)
		return needs;
	if (config == upmc_intel.generic[UPMC_GENERIC_INSTRUCTIONS] && nr_fixed > 0)
		needs.fixed = BIT(0);
	else if (config == upmc_intel.generic[UPMC_GENERIC_CYCLES] && nr_fixed > 1)
		needs.fixed = BIT(1);
	return needs;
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
	.needs = intel_needs,
	.name = intel_name,
};
