// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Keeps upmc from loading, in the way that a parameter chooses. */
#include <linux/module.h>
#include <linux/perf_event.h>
#include <net/genetlink.h>

static bool netlink;
module_param(netlink, bool, 0);
MODULE_PARM_DESC(netlink, "Take the name of upmc's netlink family");

static int perf_errno;
module_param(perf_errno, int, 0);
MODULE_PARM_DESC(perf_errno, "Make perf refuse hardware events with this errno");

static bool only_pinned;
module_param(only_pinned, bool, 0);
MODULE_PARM_DESC(only_pinned, "Refuse only the pinned events");

static int spoil;
module_param(spoil, int, 0);
MODULE_PARM_DESC(spoil, "Clear the selectors under this many pinned events that count branches");

static struct genl_family family = { .name = "upmc", .module = THIS_MODULE };

static struct pmu *pmu;
static int (*original_event_init)(struct perf_event *event);
static void (*original_enable)(struct pmu *pmu);
static bool spoiling;

static int refuse_event(struct perf_event *event)
{
	if (event->attr.pinned && event->attr.config == PERF_COUNT_HW_BRANCH_INSTRUCTIONS)
		spoiling = spoil-- > 0;
	if (!perf_errno || (only_pinned && !event->attr.pinned))
		return original_event_init(event);
	return -perf_errno;
}

/* The watchdog may have the first counter. */
static void enable_and_spoil(struct pmu *pmu)
{
	u32 i, msr;

	original_enable(pmu);
	for (i = 0; spoiling && i < 2; i++) {
		if (boot_cpu_data.x86_vendor == X86_VENDOR_INTEL)
			msr = MSR_ARCH_PERFMON_EVENTSEL0 + i;
		else
			msr = MSR_F15H_PERF_CTL + 2 * i;
		asm volatile("wrmsr" : : "a"(0), "d"(0), "c"(msr));
	}
}

static int __init obstruct_init(void)
{
	struct perf_event_attr attr = { .size = sizeof(attr), .disabled = 1 };
	struct perf_event *event;

	if (netlink)
		return genl_register_family(&family);

	event = perf_event_create_kernel_counter(&attr, -1, current, NULL, NULL);
	if (IS_ERR(event))
		return PTR_ERR(event);
	pmu = event->pmu;
	perf_event_release_kernel(event);

	original_event_init = pmu->event_init;
	original_enable = pmu->pmu_enable;
	pmu->event_init = refuse_event;
	WRITE_ONCE(pmu->pmu_enable, enable_and_spoil);
	return 0;
}

static void __exit obstruct_exit(void)
{
	if (netlink) {
		genl_unregister_family(&family);
		return;
	}
	pmu->event_init = original_event_init;
	WRITE_ONCE(pmu->pmu_enable, original_enable);
	synchronize_rcu();
}

module_init(obstruct_init);
module_exit(obstruct_exit);

MODULE_DESCRIPTION("Keeps upmc from loading, to test what it logs");
MODULE_LICENSE("Dual MIT/GPL");
