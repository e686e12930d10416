// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * With auto counter reload, the overflow of one counter reloads others. Perf leaves that set up
 * until it puts another event on the counter, and it caches the register, so the module must not
 * clear it. Sets stay off such a counter instead.
 */
#include "perf/perf.h"
#include "perf/view.h"

#define FEATURE_LEAF 7
#define HAS_PERFMON_LEAF BIT(8) /* in EAX of its subleaf 1 */
#define PERFMON_LEAF 0x23
#define RELOAD_SUBLEAF 2

/* The mask of the counters whose overflow reloads this one. */
#define CAUSES_MSR(index) (0x1902 + 4 * (index))

DEFINE_PER_CPU(u32, upmc_perf_reloading);
DEFINE_PER_CPU(u32, upmc_perf_reloadable);

static u32 find_reloadable(void)
{
	u32 eax, unused;

	if (boot_cpu_data.cpuid_level < PERFMON_LEAF)
		return 0;
	cpuid_count(FEATURE_LEAF, 1, &eax, &unused, &unused, &unused);
	if (!(eax & HAS_PERFMON_LEAF) || !(cpuid_eax(PERFMON_LEAF) & BIT(RELOAD_SUBLEAF)))
		return 0;
	cpuid_count(PERFMON_LEAF, RELOAD_SUBLEAF, &eax, &unused, &unused, &unused);
	return eax & GENMASK(MAX_COUNTERS - 1, 0);
}

static void read_again(unsigned long counters)
{
	u32 reloading = __this_cpu_read(upmc_perf_reloading) & ~counters;
	unsigned int i;

	for_each_set_bit(i, &counters, MAX_COUNTERS)
		if (upmc_rdmsr(CAUSES_MSR(i)))
			reloading |= BIT(i);
	this_cpu_write(upmc_perf_reloading, reloading);
}

/* This CPU has come online. Interrupts are off. */
void upmc_perf_find_reloads(void)
{
	u32 counters = find_reloadable();

	__this_cpu_write(upmc_perf_reloadable, counters);
	read_again(counters);
}

/* Perf has just given this CPU's events their counters. An event asks for reloads in config2. */
void upmc_perf_note_reloads(const struct upmc_perf_view *view)
{
	u32 changed = __this_cpu_read(upmc_perf_held) & __this_cpu_read(upmc_perf_reloading);
	struct perf_event *const *event;

	for_each_event(event, view)
		if ((*event)->attr.config2)
			changed |= counters_of(*event);
	read_again(changed & __this_cpu_read(upmc_perf_reloadable));
}
