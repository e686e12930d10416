// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Switches the open-cycles mode, and shows it in the module's parameters. */
#include <linux/module.h>

#include "driver.h"
#include "open_cycles.h"
#include "registry.h"

/* upmc_lock guards both once the module is loaded. */
static bool open_cycles, open_cycles_writable;
module_param(open_cycles, bool, 0444);
MODULE_PARM_DESC(open_cycles, "Let every process read the cycle counter, and any other fixed ones");
module_param(open_cycles_writable, bool, 0444);
MODULE_PARM_DESC(open_cycles_writable,
		 "As open_cycles, and let every process write the PMU too (Arm)");

int upmc_open_cycles(u32 mode)
{
	int err;

	if (!upmc_pmu.open_cycles)
		return mode ? -EOPNOTSUPP : 0;

	mutex_lock(&upmc_lock);
	err = upmc_pmu.open_cycles(mode);
	if (!err) {
		open_cycles = mode;
		open_cycles_writable = mode & UPMC_OPEN_CYCLES_WRITABLE;
	}
	mutex_unlock(&upmc_lock);
	return err;
}

void upmc_end_open_cycles(void)
{
	upmc_open_cycles(0);
}

/* Switches to the mode that the parameters ask for. */
int upmc_open_cycles_init(void)
{
	u32 mode = 0;
	int err;

	if (open_cycles_writable)
		mode = UPMC_OPEN_CYCLES_ON | UPMC_OPEN_CYCLES_WRITABLE;
	else if (open_cycles)
		mode = UPMC_OPEN_CYCLES_ON;

	err = upmc_open_cycles(mode);
	if (err == -EBUSY)
		pr_err("open_cycles: the NMI watchdog or a pinned perf event holds the counter; set kernel.nmi_watchdog=0\n");
	else if (err == -EOPNOTSUPP && open_cycles_writable)
		pr_err("open_cycles_writable: only Arm lets a program write the PMU\n");
	else if (err == -EOPNOTSUPP)
		pr_err("open_cycles: this CPU lacks Intel's fixed counters; use RDTSC or a set with cycles\n");
	else if (err)
		pr_err("open_cycles: cannot create a perf event: error %d\n", err);
	return err;
}
