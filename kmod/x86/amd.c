// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The core counters of AMD's Zen and its relatives, with or without PerfMonV2. */
#include "x86.h"

#define FIRST_ZEN_FAMILY 0x17
#define PERFMON_LEAF 0x80000022
#define PERFMON_V2 BIT(0) /* in EAX of that leaf */
#define GLOBAL_ENABLE_MSR 0xc0000301

/* What the second counter of a pair is programmed with. */
#define EVENT_MERGE AMD64_EVENTSEL_EVENT

/* Another tool can close the global enable even if the kernel does not know of it. */
static void amd_adapt(struct upmc_x86_vendor *vendor)
{
	if (boot_cpu_data.extended_cpuid_level >= PERFMON_LEAF &&
	    cpuid_eax(PERFMON_LEAF) & PERFMON_V2)
		vendor->enable_msr = GLOBAL_ENABLE_MSR;
}

static bool has_perfmon_v2(void)
{
	return upmc_x86_vendor.enable_msr;
}

static int amd_describe(struct upmc_core_type *type)
{
	unsigned int nr = AMD64_NUM_COUNTERS_CORE;

	/* Family 15h ties most events to some of its counters. */
	if (boot_cpu_data.x86 < FIRST_ZEN_FAMILY || !boot_cpu_has(X86_FEATURE_PERFCTR_CORE)) {
		pr_err("this CPU lacks the core counters of AMD's Zen\n");
		return -ENODEV;
	}
	if (has_perfmon_v2())
		nr = min(nr, cpuid_ebx(PERFMON_LEAF) & 0xf);

	type->counters = BIT(nr) - 1;
	type->config = SELECTOR_CONFIG | AMD64_EVENTSEL_EVENT;
	type->events[0] = BIT(UPMC_NR_GENERIC) - 1;
	return 0;
}

static int amd_candidates(const struct upmc_core_type *type, u64 config, u32 *counters)
{
	if (upmc_amd_needs_pair(config) || (config & AMD64_EVENTSEL_EVENT) == EVENT_MERGE)
		*counters = 0;
	else
		*counters = ANY_COUNTER;
	return 0;
}

static struct upmc_x86_needs amd_needs(const struct perf_event *event)
{
	return (struct upmc_x86_needs){ .general = upmc_amd_needs_pair(event->hw.config) ? 2 : 1 };
}

static unsigned int amd_lowest(const struct perf_event *event)
{
	return 0;
}

static void amd_name(char *name, size_t size)
{
	strscpy(name, has_perfmon_v2() ? "AMD PerfMonV2" : "AMD core counters", size);
}

const struct upmc_x86_vendor upmc_amd = {
	.selector_msr = MSR_F15H_PERF_CTL,
	.counter_msr = MSR_F15H_PERF_CTR,
	.stride = 2,
	.generic[UPMC_GENERIC_CYCLES] = 0x0076,
	.generic[UPMC_GENERIC_INSTRUCTIONS] = 0x00c0,
	.generic[UPMC_GENERIC_CACHE_REFERENCES] = 0xff60,
	.generic[UPMC_GENERIC_CACHE_MISSES] = 0x0964,
	.generic[UPMC_GENERIC_BRANCHES] = 0x00c2,
	.generic[UPMC_GENERIC_BRANCH_MISSES] = 0x00c3,
	.adapt = amd_adapt,
	.describe = amd_describe,
	.candidates = amd_candidates,
	.needs = amd_needs,
	.lowest = amd_lowest,
	.name = amd_name,
};
