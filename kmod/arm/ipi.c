// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Looks at the PMU on either side of each IPI. That is how another tool reaches a CPU on which a
 * thread is counting, and so the thread's page shows the loss before its next inline read.
 */
#include <linux/hardirq.h>

#include "arm.h"

/* An NMI may have interrupted the holder of a context's lock. */
static bool may_look(void)
{
	return !in_nmi() && upmc_cpu_is_up();
}

/* With the counts of this moment saved, a counter that the IPI zeroes is seen to go backwards. */
static void ipi_entered(void *unused, const char *reason)
{
	if (!may_look())
		return;
	upmc_cpu_check_sets();
	upmc_arm_open_cycles_repair(true);
}

static void ipi_left(void *unused, const char *reason)
{
	if (!may_look())
		return;
	upmc_cpu_check_sets();
	upmc_arm_open_cycles_repair(false);
	upmc_access_repair();
	pmu_deselect_cycles();
}

static struct upmc_trace traces[] = {
	{ "ipi_entry", ipi_entered },
	{ "ipi_exit", ipi_left },
	{},
};

void upmc_arm_ipi_init(void)
{
	if (IS_ENABLED(CONFIG_SMP))
		upmc_trace_attach(traces);
}

void upmc_arm_ipi_exit(void)
{
	upmc_trace_detach(traces);
}
