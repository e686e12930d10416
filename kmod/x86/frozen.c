// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Finds the counters that do not count. KVM backs each counter of a guest with one of the host's,
 * and if the host has none left, the guest's keeps its value. That shows only when all run at once.
 */
#include "perf/perf.h"

#define ROUNDS 4000
/* No core runs more rounds than this in a cycle. */
#define MAX_ROUNDS_PER_CYCLE 16

struct trial {
	unsigned long counters;
	u32 frozen;
};

static void run_trial(void *arg)
{
	u64 selector = upmc_x86_vendor.generic[UPMC_GENERIC_CYCLES] | ARCH_PERFMON_EVENTSEL_OS |
		       ARCH_PERFMON_EVENTSEL_ENABLE;
	u64 selectors[MAX_COUNTERS], values[MAX_COUNTERS];
	struct trial *trial = arg;
	unsigned int i;

	/* Perf may still read the counter of an event that it has stopped. */
	for_each_set_bit(i, &trial->counters, MAX_COUNTERS) {
		rdmsrq(selector_msr(i), selectors[i]);
		values[i] = native_read_pmc(i);
		wrmsrq(counter_msr(i), 0);
		wrmsrq(selector_msr(i), selector);
	}
	for (i = 0; i < ROUNDS; i++)
		asm volatile("nop");
	for_each_set_bit(i, &trial->counters, MAX_COUNTERS)
		if (native_read_pmc(i) < ROUNDS / MAX_ROUNDS_PER_CYCLE)
			trial->frozen |= BIT(i);
	for_each_set_bit(i, &trial->counters, MAX_COUNTERS) {
		wrmsrq(selector_msr(i), selectors[i]);
		wrmsrq(counter_msr(i), values[i]);
	}
}

/*
 * Returns those of this CPU's @counters that stand still. No set is loaded, and interrupts are off.
 */
u32 upmc_x86_find_frozen(u32 counters)
{
	struct trial trial = { .counters = counters };

	upmc_perf_run_alone(run_trial, &trial);
	return trial.frozen;
}
