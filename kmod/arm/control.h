/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Starts and stops the counters of sets, and tells whether anyone else has done so. Interrupts are
 * off throughout. What a context switch needs is inline.
 */
#ifndef UPMC_ARM_CONTROL_H
#define UPMC_ARM_CONTROL_H

#include <linux/percpu.h>

#include "arm.h"

struct upmc_control {
	u32 running; /* the sets' counters that we have started */
	u32 spoilt; /* those that PMCR has held back since they were loaded */
	u32 frozen; /* the counters that stood still when this CPU came online */
	bool paused; /* perf's driver has switched the PMU off, and will switch it on again */
};

DECLARE_PER_CPU(struct upmc_control, upmc_controls);

void upmc_control_note_pmcr(void);
void upmc_control_mend_pmcr(void);
void upmc_control_pause(void);
void upmc_control_resume(void);

static __always_inline bool pmcr_is_as_wanted(void)
{
	return (pmu_read(pmcr) & (PMCR_WANTED | PMCR_D | PMCR_FZO)) == PMCR_WANTED;
}

/* Perf turns the PMU off when it has no events, and a reset or another tool may leave it anyhow. */
static __always_inline void pmu_switch_on(void)
{
	if (unlikely(!pmcr_is_as_wanted()))
		upmc_control_mend_pmcr();
}

/* Whether @counters are enabled as we left them, and PMCR is not known to have held them back. */
static __always_inline bool control_is_ours(const struct upmc_control *control, u32 counters)
{
	u32 enabled = pmu_read(pmcntenset);

	return !(((enabled ^ control->running) | control->spoilt) & counters);
}

static __always_inline void control_start(struct upmc_control *control, u32 counters)
{
	control->running |= counters;
	pmu_write(pmcntenset, counters);
}

static __always_inline void control_stop(struct upmc_control *control, u32 counters)
{
	pmu_write(pmcntenclr, counters);
	control->running &= ~counters;
}

#endif /* UPMC_ARM_CONTROL_H */
