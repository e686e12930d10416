// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* While it is loaded, counter 0 of CPU 0 counts branch misses, and perf knows nothing of that. */
#include <linux/module.h>
#include <linux/perf_event.h>

#define BRANCH_MISSES 0x00c5

static int __init victim_init(void)
{
	return wrmsr_on_cpu(
		0, MSR_ARCH_PERFMON_EVENTSEL0,
		BRANCH_MISSES | ARCH_PERFMON_EVENTSEL_USR | ARCH_PERFMON_EVENTSEL_ENABLE, 0);
}

static void __exit victim_exit(void)
{
	wrmsr_on_cpu(0, MSR_ARCH_PERFMON_EVENTSEL0, 0, 0);
}

module_init(victim_init);
module_exit(victim_exit);

MODULE_DESCRIPTION("Enables a counter behind perf's back, to test the emulated PMU");
MODULE_LICENSE("Dual MIT/GPL");
