// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Borrows counters, perhaps from perf, to see whether they count a little work. */
#include "arm.h"

#define ROUNDS 1000

/* It has loads and branches, so that the main events all occur. */
static void work(void)
{
	unsigned int round;

	for (round = 0; READ_ONCE(round) < ROUNDS; round++)
		;
}

/* The counters are stopped, and the PMU is on. */
static u32 run(unsigned long counters, u32 event)
{
	u32 filter = pmu_filter(UPMC_EVENT_USER | UPMC_EVENT_KERNEL);
	struct pmu_counter saved[UPMC_MAX_COUNTERS];
	unsigned int index;
	u32 moved = 0;

	for_each_set_bit(index, &counters, UPMC_MAX_COUNTERS) {
		saved[index] = pmu_fetch(index, false);
		pmu_program(index, event | filter, 0);
	}
	isb(); /* the selectors take effect before the counters start */
	pmu_write(pmcntenset, counters);
	isb(); /* the counters start before the work */
	work();
	pmu_write(pmcntenclr, counters);
	isb(); /* the counters stop before they are read */
	for_each_set_bit(index, &counters, UPMC_MAX_COUNTERS) {
		if (pmu_fetch(index, false).value)
			moved |= BIT(index);
		pmu_program(index, saved[index].selector, saved[index].value);
	}
	return moved;
}

/*
 * Runs all of @counters at once, and returns those that moved. PMCCNTR counts cycles, and the
 * others @event. No set is loaded, and interrupts are off.
 */
u32 upmc_arm_try_counters(u32 counters, u32 event)
{
	u32 enabled = pmu_read(pmcntenset);
	u32 interrupts = pmu_unmasked_interrupts();
	unsigned long pmcr = pmu_read(pmcr);
	u32 moved;

	/* Perf's interrupt may be an NMI, whose handler must not meet our values. */
	pmu_mask_interrupts(interrupts);
	pmu_write(pmcntenclr, enabled);
	pmu_write(pmcr, (pmcr & ~(PMCR_D | PMCR_FZO)) | PMCR_E);
	isb(); /* perf's counters stop before they are saved */
	moved = run(counters, event);
	pmu_write(pmcr, pmcr);
	isb(); /* perf's selectors take effect before its counters start */
	pmu_write(pmcntenset, enabled);
	pmu_unmask_interrupts(interrupts);
	return moved;
}
