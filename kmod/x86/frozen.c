// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Finds the counters that do not count. KVM backs each counter of a guest with one of the host's,
 * and if the host has none left, the guest's keeps its value. That shows only when all run at once,
 * and with an event for which the host cannot use one of its fixed counters.
 */
#include "perf/perf.h"
#include "watch.h"

#define ROUNDS 4000
/* No core runs more rounds than this in a cycle, and no compiler unrolls more into one. */
#define MAX_ROUNDS_PER_EVENT 16

struct trial {
	unsigned long counters;
	enum upmc_generic event;
	u32 frozen;
};

static void run_trial(void *arg)
{
	struct trial *trial = arg;
	u64 selector = upmc_x86_vendor.generic[trial->event] | ARCH_PERFMON_EVENTSEL_OS |
		       ARCH_PERFMON_EVENTSEL_ENABLE;
	u64 selectors[MAX_COUNTERS], values[MAX_COUNTERS];
	unsigned int i;

	/* Perf may still read the counter of an event that it has stopped. */
	for_each_set_bit(i, &trial->counters, MAX_COUNTERS) {
		selectors[i] = upmc_rdmsr(selector_msr(i));
		values[i] = native_read_pmc(i);
		upmc_wrmsr(counter_msr(i), 0);
		upmc_wrmsr(selector_msr(i), selector);
	}
	upmc_x86_check_enable(this_cpu_ptr(&upmc_x86_watches), trial->counters);
	for (i = 0; i < ROUNDS; i++)
		asm volatile("nop");
	for_each_set_bit(i, &trial->counters, MAX_COUNTERS)
		if (native_read_pmc(i) < ROUNDS / MAX_ROUNDS_PER_EVENT)
			trial->frozen |= BIT(i);
	for_each_set_bit(i, &trial->counters, MAX_COUNTERS) {
		upmc_wrmsr(selector_msr(i), selectors[i]);
		upmc_wrmsr(counter_msr(i), values[i]);
	}
}

/* Returns the counters of this CPU that stand still. No set is loaded, and interrupts are off. */
u32 upmc_x86_find_frozen(const struct upmc_core_type *type)
{
	struct trial trial = { .counters = type->counters, .event = UPMC_GENERIC_CYCLES };

	if (type->events[0] & BIT(UPMC_GENERIC_BRANCHES))
		trial.event = UPMC_GENERIC_BRANCHES;
	upmc_perf_run_alone(run_trial, &trial);
	return trial.frozen;
}
