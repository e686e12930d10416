// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Switches the open-cycles mode, and shows it in the module's parameters. */
#include <linux/module.h>

#include "driver.h"
#include "open_cycles.h"
#include "registry.h"

/* upmc_lock guards both once the module is loaded. */
static bool open_cycles, open_cycles_writable;
module_param(open_cycles, bool, 0444);
MODULE_PARM_DESC(open_cycles, "Let every process read a running PMCCNTR (Arm only)");
module_param(open_cycles_writable, bool, 0444);
MODULE_PARM_DESC(open_cycles_writable, "As open_cycles, and let every process write the PMU too");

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

/* The mode that the parameters ask for. */
u32 upmc_open_cycles_parameters(void)
{
	if (open_cycles_writable)
		return UPMC_OPEN_CYCLES_ON | UPMC_OPEN_CYCLES_WRITABLE;
	return open_cycles ? UPMC_OPEN_CYCLES_ON : 0;
}
