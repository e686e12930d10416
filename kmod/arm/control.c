// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Tells the pauses of perf's driver from another tool that has switched the PMU off. */
#include "control.h"

DEFINE_PER_CPU(struct upmc_control, upmc_controls);

/*
 * Perf is about to switch the PMU off. It switches it on again only if a counter is in use, which
 * is certain while a set is running.
 */
void upmc_control_pause(void)
{
	struct upmc_control *control = this_cpu_ptr(&upmc_controls);

	if (!control->running)
		return;
	control_note_pmcr(control);
	control->paused = true;
}

void upmc_control_resume(void)
{
	__this_cpu_write(upmc_controls.paused, false);
}
