// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * The general counters of Intel's architectural perfmon, version 2 and later. Sets do not use the
 * fixed ones, which could have no tag.
 */
#include "constraints.h"
#include "perf/perf.h"

#define PERFMON_LEAF 0xa
#define CORE_TYPE_LEAF 0x1a
#define SMALL_CORE 0x20 /* in the top byte of that leaf's EAX */
#define CAPABILITY_FULL_WIDTH BIT_ULL(13)

/* With the TSX_FORCE_ABORT microcode, a transaction corrupts this counter. */
#define TSX_COUNTER BIT(3)
/* Only this counter can count without the aborted transactions. */
#define CHECKPOINTED_COUNTER 2
/* The fields that perf compares to find an event's fixed counter. */
#define FIXED_CONFIG (SELECTOR_CONFIG | HSW_IN_TX | HSW_IN_TX_CHECKPOINTED)

#define EVENT_SLOTS 0x0400
#define FIRST_SHARE_OF_SLOTS 0x8000

/* The bit of CPUID that says that a generic event is missing. */
static const u8 missing_bits[UPMC_NR_GENERIC] = {
	[UPMC_GENERIC_CYCLES] = 0,	     [UPMC_GENERIC_INSTRUCTIONS] = 1,
	[UPMC_GENERIC_CACHE_REFERENCES] = 3, [UPMC_GENERIC_CACHE_MISSES] = 4,
	[UPMC_GENERIC_BRANCHES] = 5,	     [UPMC_GENERIC_BRANCH_MISSES] = 6,
};

/* These are kept because CPUID is slow, above all in a virtual machine. */
static u8 version; /* the same on all cores */
static u8 nr_fixed;
static DEFINE_PER_CPU(enum upmc_intel_core, cpu_core);

/* @id is that of a core type. */
static enum upmc_intel_core core_of(u32 id)
{
	return upmc_intel_core_of(boot_cpu_data.x86, boot_cpu_data.x86_model,
				  id >> 24 == SMALL_CORE);
}

/* On a hybrid CPU, this leaf tells of the counters that all cores have. */
static void intel_adapt(struct upmc_x86_vendor *vendor)
{
	enum upmc_intel_core core = core_of(0);
	union cpuid10_edx edx = {};

	if (boot_cpu_has(X86_FEATURE_ARCH_PERFMON))
		edx.full = cpuid_edx(PERFMON_LEAF);
	nr_fixed = edx.split.num_counters_fixed;
	vendor->leaks = core >= UPMC_INTEL_SANDY_BRIDGE && core <= UPMC_INTEL_HASWELL;
}

/* Is 0 on AMD. */
unsigned int upmc_intel_nr_fixed(void)
{
	return nr_fixed;
}

static bool has_full_width_writes(void)
{
	if (!boot_cpu_has(X86_FEATURE_PDCM))
		return false;
	return upmc_rdmsr(MSR_IA32_PERF_CAPABILITIES) & CAPABILITY_FULL_WIDTH;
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

	if (upmc_x86_is_hybrid())
		type->id = cpuid_eax(CORE_TYPE_LEAF);
	__this_cpu_write(cpu_core, core_of(type->id));
	type->counters = BIT(min_t(u32, eax.split.num_counters, MAX_COUNTERS)) - 1;
	if (boot_cpu_has(X86_FEATURE_TSX_FORCE_ABORT) && !upmc_intel_always_aborts())
		type->counters &= ~TSX_COUNTER;
	/* With Hyper-Threading off it has counters 4 to 7, but they cannot count user mode alone. */
	if (core_of(type->id) == UPMC_INTEL_BROADWELL)
		type->counters &= GENMASK(3, 0);
	type->config = SELECTOR_CONFIG;
	for (i = 0; i < UPMC_NR_GENERIC; i++)
		if (missing_bits[i] < eax.split.mask_length && !(missing & BIT(missing_bits[i])))
			type->events[0] |= BIT(i);
	return 0;
}

/* Whether the event also counts into the same counter of the sibling thread. */
bool upmc_intel_leaks(u64 config)
{
	u8 event = config & ARCH_PERFMON_EVENTSEL_EVENT;

	return upmc_x86_vendor.leaks && event >= 0xd0 && event <= 0xd3;
}

static bool is_generic(u16 event_and_umask)
{
	unsigned int i;

	for (i = 0; i < UPMC_NR_GENERIC; i++)
		if (event_and_umask == upmc_intel.generic[i])
			return true;
	return false;
}

static int intel_candidates(const struct upmc_core_type *type, u64 config, u32 *counters)
{
	int err;

	if (is_generic(config)) {
		*counters = ANY_COUNTER;
		return 0;
	}

	*counters = 0;
	/* Event 0 is perf's name for the fixed counters. */
	if (!(config & ARCH_PERFMON_EVENTSEL_EVENT) || upmc_intel_leaks(config))
		return 0;
	err = upmc_perf_check_selector(config);
	if (err == -ENOMEM)
		return err;
	if (!err)
		*counters = upmc_intel_counters_for(core_of(type->id), config, false);
	return 0;
}

/* Perf reads these top-down events from a register that goes with the fixed counter of slots. */
static bool is_share_of_slots(const struct perf_event *event, u64 config)
{
	if (config & ARCH_PERFMON_EVENTSEL_EVENT || config < FIRST_SHARE_OF_SLOTS)
		return false;
	return upmc_perf_fixed_for(event->pmu, EVENT_SLOTS);
}

/*
 * An event that only a fixed counter counts needs a general one too if that is taken, namely for
 * the event that it pushes off.
 */
static struct upmc_x86_needs intel_needs(const struct perf_event *event)
{
	u64 config = event->hw.config & FIXED_CONFIG;
	struct upmc_x86_needs needs = { .general = 1 };

	if (is_share_of_slots(event, config))
		needs.general = 0;
	else if (!event->attr.precise_ip || !(config & ARCH_PERFMON_EVENTSEL_EVENT))
		needs.fixed = upmc_perf_fixed_for(event->pmu, config);
	return needs;
}

static unsigned int intel_lowest(const struct perf_event *event)
{
	if (event->hw.config & HSW_IN_TX_CHECKPOINTED)
		return CHECKPOINTED_COUNTER;
	return __ffs(upmc_intel_counters_for(__this_cpu_read(cpu_core), event->hw.config,
					     event->attr.precise_ip));
}

static void intel_name(char *name, size_t size)
{
	snprintf(name, size, "Intel perfmon v%u", version);
}

const struct upmc_x86_vendor upmc_intel = {
	.selector_msr = MSR_ARCH_PERFMON_EVENTSEL0,
	.counter_msr = MSR_IA32_PMC0,
	.stride = 1,
	.enable_msr = MSR_CORE_PERF_GLOBAL_CTRL,
	.generic[UPMC_GENERIC_CYCLES] = 0x003c,
	.generic[UPMC_GENERIC_INSTRUCTIONS] = 0x00c0,
	.generic[UPMC_GENERIC_CACHE_REFERENCES] = 0x4f2e,
	.generic[UPMC_GENERIC_CACHE_MISSES] = 0x412e,
	.generic[UPMC_GENERIC_BRANCHES] = 0x00c4,
	.generic[UPMC_GENERIC_BRANCH_MISSES] = 0x00c5,
	.adapt = intel_adapt,
	.describe = intel_describe,
	.candidates = intel_candidates,
	.needs = intel_needs,
	.lowest = intel_lowest,
	.name = intel_name,
};
