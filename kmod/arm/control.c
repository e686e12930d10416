// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * PMCR, which all counters share. Perf and the module both switch the PMU on, and would so hide
 * from a running set that another tool had switched it off. So each first notes who has suffered.
 */
#include "control.h"

DEFINE_PER_CPU(struct upmc_control, upmc_controls);

void upmc_control_note_pmcr(void)
{
	struct upmc_control *control = this_cpu_ptr(&upmc_controls);
	u32 pmcr = pmu_read(pmcr);

	if (!(pmcr & PMCR_E) && !control->paused)
		control->spoilt |= control->running;
	if (pmcr & PMCR_FZO)
		control->spoilt |= control->running;
	if (pmcr & PMCR_D)
		control->spoilt |= control->running & BIT(CYCLE_COUNTER);
}

/* Switches the PMU on, without the divider and the freeze on overflow. */
void upmc_control_mend_pmcr(void)
{
	upmc_control_note_pmcr();
	pmu_write(pmcr, (pmu_read(pmcr) & ~(PMCR_D | PMCR_FZO)) | PMCR_WANTED);
	upmc_control_resume();
}

/*
 * Perf is about to switch the PMU off. It switches it on again only if a counter is in use, which
 * is certain while a set is running.
 */
void upmc_control_pause(void)
{
	if (!__this_cpu_read(upmc_controls.running))
		return;
	upmc_control_note_pmcr();
	__this_cpu_write(upmc_controls.paused, true);
}

void upmc_control_resume(void)
{
	__this_cpu_write(upmc_controls.paused, false);
}
