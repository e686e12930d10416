// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc: performance counters for user-mode reads. */
#include <linux/module.h>

#include "device.h"
#include "hook.h"
#include "hotplug.h"
#include "netlink.h"
#include "open_cycles.h"
#include "thread.h"

/* Each step logs why it fails. */
static int __init upmc_init(void)
{
	int err;

	err = upmc_pmu.init();
	if (err)
		return err;
	err = upmc_hotplug_init();
	if (err)
		goto err_pmu;
	err = upmc_hook_init();
	if (err)
		goto err_cpus;
	err = upmc_open_cycles_init();
	if (err)
		goto err_hook;
	err = upmc_netlink_init();
	if (err)
		goto err_open_cycles;
	upmc_thread_init();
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
	upmc_hotplug_exit();
err_pmu:
	if (upmc_pmu.exit)
		upmc_pmu.exit();
	return err;
}

static void __exit upmc_exit(void)
{
	upmc_device_exit();
	upmc_thread_exit();
	upmc_netlink_exit();
	upmc_open_cycles(0);
	upmc_hook_exit();
	upmc_hotplug_exit();
	if (upmc_pmu.exit)
		upmc_pmu.exit();
}

module_init(upmc_init);
module_exit(upmc_exit);

MODULE_DESCRIPTION("Performance counters for user-mode reads");
MODULE_LICENSE("Dual MIT/GPL");
