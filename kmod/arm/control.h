/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Starts and stops the counters of sets, and tells whether anyone else has done so. Interrupts are
 * off throughout. What a switch, a start and a stop need is inline, so that they call nothing.
 */
#ifndef UPMC_ARM_CONTROL_H
#define UPMC_ARM_CONTROL_H

#include <linux/percpu.h>

#include "arm.h"

struct upmc_control {
	unsigned long running; /* the sets' counters that we have started */
	unsigned long spoilt; /* those that PMCR has held back since they were loaded */
	u32 frozen; /* the counters that stood still when this CPU came online */
	bool paused; /* perf's driver has switched the PMU off, and will switch it on again */
};

DECLARE_PER_CPU(struct upmc_control, upmc_controls);

void upmc_control_pause(void);
void upmc_control_resume(void);

static __always_inline bool pmcr_is_as_wanted(void)
{
	return (pmu_read(pmcr) & (PMCR_WANTED | PMCR_D | PMCR_FZO)) == PMCR_WANTED;
}

/* A quicker look, at the bits that other tools change. They are adjacent, which saves a move. */
static __always_inline bool pmcr_is_on_and_undivided(void)
{
	return (pmu_read(pmcr) & (PMCR_E | PMCR_RESETS | PMCR_D)) == PMCR_E;
}

/*
 * Perf and the module both switch the PMU on, and would so hide from a running set that another
 * tool had switched it off. So each first notes which counters PMCR is holding back.
 */
static __always_inline void control_note_pmcr(struct upmc_control *control)
{
	u32 pmcr = pmu_read(pmcr);

	if (!(pmcr & PMCR_E) && !control->paused)
		control->spoilt |= control->running;
	if (pmcr & PMCR_FZO)
		control->spoilt |= control->running;
	if (pmcr & PMCR_D)
		control->spoilt |= control->running & BIT(CYCLE_COUNTER);
}

/* Switches the PMU on, without the divider and the freeze on overflow. */
static __always_inline void control_mend_pmcr(struct upmc_control *control)
{
	control_note_pmcr(control);
	pmu_write(pmcr, (pmu_read(pmcr) & ~(PMCR_D | PMCR_FZO)) | PMCR_WANTED);
	control->paused = false;
}

/* Perf turns the PMU off when it has no events, and a reset or another tool may leave it anyhow. */
static __always_inline void pmu_switch_on(void)
{
	if (unlikely(!pmcr_is_as_wanted()))
		control_mend_pmcr(this_cpu_ptr(&upmc_controls));
}

static __always_inline bool control_enables_are_ours(const struct upmc_control *control,
						     unsigned long counters)
{
	return !((pmu_read(pmcntenset) ^ control->running) & counters);
}

/* Whether @counters have run just when we meant them to. Perf may have paused, so PMCR stays. */
static __always_inline bool control_was_obeyed(struct upmc_control *control, unsigned long counters)
{
	if (unlikely(!pmcr_is_as_wanted()))
		control_note_pmcr(control);
	return control_enables_are_ours(control, counters) && !(control->spoilt & counters);
}

static __always_inline void control_start(struct upmc_control *control, unsigned long counters)
{
	control->running |= counters;
	pmu_write(pmcntenset, counters);
}

static __always_inline void control_stop(struct upmc_control *control, unsigned long counters)
{
	pmu_write(pmcntenclr, counters);
	control->running &= ~counters;
}

#endif /* UPMC_ARM_CONTROL_H */
