// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc: performance counters for user-mode reads. */
#include <linux/module.h>

#include "cpu.h"
#include "create.h"
#include "device.h"
#include "hook.h"
#include "main.h"
#include "netlink.h"

/* Both are under upmc_lock once the module is loaded. */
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

static u32 mode_of_parameters(void)
{
	if (open_cycles_writable)
		return UPMC_OPEN_CYCLES_ON | UPMC_OPEN_CYCLES_WRITABLE;
	return open_cycles ? UPMC_OPEN_CYCLES_ON : 0;
}

static int __init upmc_init(void)
{
	int err;

	err = upmc_pmu.init();
	if (err)
		return err;
	err = upmc_cpus_init();
	if (err)
		goto err_pmu;
	err = upmc_hook_init();
	if (err)
		goto err_cpus;
	err = upmc_open_cycles(mode_of_parameters());
	if (err) {
		pr_err("open_cycles: %s\n",
		       err == -EBUSY ? "a pinned perf event holds PMCCNTR" :
				       "this CPU has no PMCCNTR; use RDTSC or a set with cycles");
		goto err_hook;
	}
	err = upmc_netlink_init();
	if (err)
		goto err_open_cycles;
	err = upmc_device_init();
	if (err)
		goto err_netlink;
	return 0;

err_netlink:
	upmc_netlink_exit();
err_open_cycles:
	upmc_open_cycles(0);
err_hook:
	upmc_hook_exit();
err_cpus:
	upmc_cpus_exit();
err_pmu:
	if (upmc_pmu.exit)
		upmc_pmu.exit();
	return err;
}

static void __exit upmc_exit(void)
{
	upmc_device_exit();
	upmc_netlink_exit();
	upmc_open_cycles(0);
	upmc_hook_exit();
	upmc_cpus_exit();
	if (upmc_pmu.exit)
		upmc_pmu.exit();
}

module_init(upmc_init);
module_exit(upmc_exit);

MODULE_DESCRIPTION("Performance counters for user-mode reads");
MODULE_LICENSE("Dual MIT/GPL");
