// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Sets each CPU up, and follows it through hotplug and deep idle. */
#include <linux/cpu_pm.h>
#include <linux/cpuhotplug.h>
#include <linux/smp.h>

#include "core_types.h"
#include "cpu.h"
#include "hotplug.h"
#include "netlink.h"

static enum cpuhp_state hotplug_state; /* 0 until the CPUs that are online have been set up */

static enum hrtimer_restart refresh(struct hrtimer *timer)
{
	struct upmc_cpu *cpu = this_cpu_ptr(&upmc_cpus);

	/* Ignore the timer of an offline CPU that hotplug moved here. Coming online resets it. */
	if (timer == &cpu->refresh) {
		cpu->refreshing = false;
		upmc_cpu_for_contexts(upmc_context_refresh);
	}
	return HRTIMER_NORESTART;
}

static void kicked(void *unused)
{
	/* Orders the clearing before the scan. So while the flag is set, a scan is to come. */
	atomic_xchg(this_cpu_ptr(&upmc_cpus.kicked), 0);
	upmc_cpu_for_contexts(upmc_context_end_overdue);
	upmc_cpu_check_sets();
}

static void power_up(void)
{
	if (upmc_pmu.power_up)
		upmc_pmu.power_up();
	upmc_cpu_for_contexts(upmc_context_load);
}

static void power_down(void)
{
	upmc_cpu_for_contexts(upmc_context_unload);
	if (upmc_pmu.power_down)
		upmc_pmu.power_down();
}

static int power_event(struct notifier_block *block, unsigned long action, void *unused)
{
	struct upmc_cpu *cpu = this_cpu_ptr(&upmc_cpus);

	/* A CPU can also go idle before our online callback, and after our offline one. */
	if (!cpu->up)
		return NOTIFY_DONE;
	if (action == CPU_PM_ENTER)
		power_down();
	else if (action == CPU_PM_EXIT || action == CPU_PM_ENTER_FAILED)
		power_up();
	return NOTIFY_OK;
}

/* The priority puts it after perf's notifier, which resets the PMU on the way up. */
static struct notifier_block power_notifier = { .notifier_call = power_event, .priority = -1 };

static int upmc_cpu_online(unsigned int nr)
{
	struct upmc_cpu *cpu = this_cpu_ptr(&upmc_cpus);
	int err;

	err = upmc_core_types_detect(nr);
	if (err) {
		/* This keeps the module from loading, but never keeps a CPU offline. */
		if (!hotplug_state)
			return err;
		pr_warn("sets cannot count on CPU %u: error %d\n", nr, err);
		cpu->core_type = 0;
	}

	hrtimer_cancel(&cpu->refresh);
	local_irq_disable();
	cpu->refreshing = false;
	WRITE_ONCE(cpu->up, true);
	power_up();
	local_irq_enable();

	upmc_netlink_cpu(nr, UPMC_CMD_CPU_ONLINE);
	return 0;
}

static int upmc_cpu_offline(unsigned int nr)
{
	struct upmc_cpu *cpu = this_cpu_ptr(&upmc_cpus);

	local_irq_disable();
	power_down();
	WRITE_ONCE(cpu->up, false);
	if (upmc_pmu.offline_loses) {
		raw_spin_lock(&cpu->ctx.lock);
		upmc_context_lose(&cpu->ctx, UPMC_LOSS_OFFLINE);
		raw_spin_unlock(&cpu->ctx.lock);
	}
	local_irq_enable();

	upmc_netlink_cpu(nr, UPMC_CMD_CPU_OFFLINE);
	return 0;
}

int upmc_hotplug_init(void)
{
	unsigned int nr;
	int ret;

	for_each_possible_cpu(nr) {
		struct upmc_cpu *cpu = per_cpu_ptr(&upmc_cpus, nr);

		upmc_context_init(&cpu->ctx);
		cpu->ctx.hw.cpu = nr;
		hrtimer_setup(&cpu->refresh, refresh, CLOCK_MONOTONIC,
			      HRTIMER_MODE_REL_PINNED_HARD);
		INIT_CSD(&cpu->kick, kicked, NULL);
	}

	ret = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "upmc:online", upmc_cpu_online,
				upmc_cpu_offline);
	if (ret < 0) {
		pr_err("cannot set up the online CPUs: error %d\n", ret);
		return ret;
	}
	hotplug_state = ret;

	ret = cpu_pm_register_notifier(&power_notifier);
	if (ret) {
		pr_err("cannot register the notifier for deep idle: error %d\n", ret);
		cpuhp_remove_state(hotplug_state);
	}
	return ret;
}

void upmc_hotplug_exit(void)
{
	unsigned int nr;

	cpu_pm_unregister_notifier(&power_notifier);
	cpuhp_remove_state(hotplug_state);
	for_each_possible_cpu(nr) {
		struct upmc_cpu *cpu = per_cpu_ptr(&upmc_cpus, nr);

		hrtimer_cancel(&cpu->refresh);
		while (atomic_read(&cpu->kicked))
			cpu_relax();
	}
	/* Waits for the notifier and the last kick to return; both run with interrupts off. */
	synchronize_rcu();
}
