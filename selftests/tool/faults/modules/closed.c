// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Closes Intel's global enable each time that perf has opened it, as firmware that owns it would. */
#include <linux/module.h>
#include <linux/perf_event.h>

static struct perf_event *event;
static void (*enable)(struct pmu *pmu);

static void enable_and_close(struct pmu *pmu)
{
	enable(pmu);
	asm volatile("wrmsr" : : "a"(0), "d"(0), "c"(MSR_CORE_PERF_GLOBAL_CTRL));
}

static int __init closed_init(void)
{
	struct perf_event_attr attr = { .size = sizeof(attr), .disabled = 1 };

	event = perf_event_create_kernel_counter(&attr, 0, NULL, NULL, NULL);
	if (IS_ERR(event))
		return PTR_ERR(event);
	enable = event->pmu->pmu_enable;
	WRITE_ONCE(event->pmu->pmu_enable, enable_and_close);
	return 0;
}

static void __exit closed_exit(void)
{
	WRITE_ONCE(event->pmu->pmu_enable, enable);
	synchronize_rcu();
	perf_event_release_kernel(event);
}

module_init(closed_init);
module_exit(closed_exit);

MODULE_DESCRIPTION("Keeps the counters from counting, to test upmc");
MODULE_LICENSE("Dual MIT/GPL");
