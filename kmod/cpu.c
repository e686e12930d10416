// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Each CPU's part: its core type, hotplug, deep idle, and the timer that keeps counters from wrapping. */
#include <linux/cpu_pm.h>
#include <linux/cpuhotplug.h>
#include <linux/smp.h>

#include "cpu.h"
#include "netlink.h"

DEFINE_PER_CPU(struct upmc_cpu, upmc_cpus);

/* Guards @topology, which grows when a CPU of a new type comes online. */
static DEFINE_SPINLOCK(topology_lock);
static struct upmc_topology topology;

static enum cpuhp_state hotplug_state;

/* Calls @fn, locked, for the contexts of this CPU. Interrupts are off. */
static void for_local_contexts(void (*fn)(struct upmc_context *ctx))
{
	struct upmc_cpu *cpu = this_cpu_ptr(&upmc_cpus);

	raw_spin_lock(&cpu->ctx.lock);
	fn(&cpu->ctx);
	raw_spin_unlock(&cpu->ctx.lock);
	if (cpu->thread) {
		raw_spin_lock(&cpu->thread->lock);
		fn(cpu->thread);
		raw_spin_unlock(&cpu->thread->lock);
	}
}

/* The timer outlives a switch, so that a switch seldom has to arm it. */
void upmc_cpu_arm_refresh(struct upmc_cpu *cpu)
{
	cpu->refreshing = true;
	hrtimer_start(&cpu->refresh, ns_to_ktime(upmc_pmu.refresh_ns),
		      HRTIMER_MODE_REL_PINNED_HARD);
}

static enum hrtimer_restart refresh(struct hrtimer *timer)
{
	struct upmc_cpu *cpu = this_cpu_ptr(&upmc_cpus);

	/* Hotplug moves timers. One that has moved stays down until upmc_cpu_online() resets it. */
	if (timer == &cpu->refresh) {
		cpu->refreshing = false;
		for_local_contexts(upmc_context_refresh);
	}
	return HRTIMER_NORESTART;
}

static void kicked(void *unused)
{
	/* Fully ordered: whoever finds the flag still set knows that the scan below is to come. */
	atomic_xchg(this_cpu_ptr(&upmc_cpus.kicked), 0);
	for_local_contexts(upmc_collect_overdue);
}

/* Has another CPU end its overdue collections, from a context that cannot wait for it. */
void upmc_cpu_kick(unsigned int nr)
{
	struct upmc_cpu *cpu = per_cpu_ptr(&upmc_cpus, nr);

	if (!atomic_xchg(&cpu->kicked, 1))
		smp_call_function_single_async(nr, &cpu->kick);
}

bool upmc_cpu_is_up(void)
{
	return __this_cpu_read(upmc_cpus.up);
}

void upmc_cpu_lose_thread(enum upmc_loss loss)
{
	struct upmc_context *ctx = __this_cpu_read(upmc_cpus.thread);

	if (!ctx)
		return;
	raw_spin_lock(&ctx->lock);
	upmc_context_lose(ctx, loss);
	raw_spin_unlock(&ctx->lock);
}

void upmc_cpu_unload_sets(void)
{
	struct upmc_context *ctx = this_cpu_ptr(&upmc_cpus.ctx);

	raw_spin_lock_irq(&ctx->lock);
	upmc_context_unload(ctx);
	raw_spin_unlock_irq(&ctx->lock);
}

void upmc_cpu_load_sets(void)
{
	struct upmc_context *ctx = this_cpu_ptr(&upmc_cpus.ctx);

	raw_spin_lock_irq(&ctx->lock);
	if (upmc_cpu_is_up())
		upmc_context_load(ctx);
	raw_spin_unlock_irq(&ctx->lock);
}

static void power_up(void)
{
	if (upmc_pmu.power_up)
		upmc_pmu.power_up();
	for_local_contexts(upmc_context_load);
}

static void power_down(void)
{
	for_local_contexts(upmc_context_unload);
	if (upmc_pmu.power_down)
		upmc_pmu.power_down();
}

static int power_event(struct notifier_block *block, unsigned long action, void *unused)
{
	struct upmc_cpu *cpu = this_cpu_ptr(&upmc_cpus);

	/* A CPU can idle on its way in or out, beyond our hotplug callbacks. */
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

void upmc_cpus_get_topology(struct upmc_topology *copy)
{
	spin_lock(&topology_lock);
	*copy = topology;
	spin_unlock(&topology_lock);
}

/* Reading a counter that the CPU lacks is a signal, so sets keep to those that every CPU must have. */
static u32 doubtful_counters(void)
{
	unsigned int nr;
	u32 doubtful = 0;

	for_each_present_cpu(nr)
		if (upmc_pmu.doubtful && !cpu_online(nr) && !per_cpu(upmc_cpus, nr).seen)
			doubtful |= upmc_pmu.doubtful(nr);
	return doubtful;
}

static int detect_core_type(unsigned int nr)
{
	struct upmc_core_type type = {};
	u32 doubtful;
	int err;

	err = upmc_pmu.online ? upmc_pmu.online(nr) : 0;
	if (err)
		return err;
	local_irq_disable();
	err = upmc_pmu.describe(&type);
	local_irq_enable();
	if (err)
		return err;
	if (!type.counters) {
		pr_err("no counter of CPU %u counts\n", nr);
		return -ENODEV;
	}

	doubtful = doubtful_counters();
	spin_lock(&topology_lock);
	err = upmc_topology_add(&topology, &type);
	topology.doubtful = doubtful;
	this_cpu_write(upmc_cpus.core_type, upmc_topology_find(&topology, type.id));
	spin_unlock(&topology_lock);
	this_cpu_write(upmc_cpus.seen, true);
	return err;
}

static int upmc_cpu_online(unsigned int nr)
{
	struct upmc_cpu *cpu = this_cpu_ptr(&upmc_cpus);
	int err = detect_core_type(nr);

	/* A CPU that cannot count keeps the module from loading, but is never kept offline itself. */
	if (err && !hotplug_state)
		return err;
	if (err) {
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

int upmc_cpus_init(void)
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
	if (ret < 0)
		return ret;
	hotplug_state = ret;

	ret = cpu_pm_register_notifier(&power_notifier);
	if (ret)
		cpuhp_remove_state(hotplug_state);
	return ret;
}

void upmc_cpus_exit(void)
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
