// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * All of the x86 driver's dealings with perf.
 *
 * Each context holds a guard: a pinned, exclusive perf event that counts nothing. While the guard
 * is on a CPU, perf opens the global enable and places no event there but those pinned to that
 * CPU. A thread's guard is also what it is granted RDPMC by.
 */
#include <linux/cpu.h>
#include <linux/kthread.h>
#include <linux/sched/mm.h>

#include "x86.h"

/* The type numbers of perf's core PMUs; a hybrid CPU has several. */
static u32 pmu_types[UPMC_MAX_CORE_TYPES] __ro_after_init;
static unsigned int nr_pmus __ro_after_init;

#define for_each_guard(guard, ctx)                                                             \
	for ((guard) = (ctx)->arch.guards; (guard) < (ctx)->arch.guards + nr_pmus && *(guard); \
	     (guard)++)

/* A @cpu of -1 means the calling thread. An event that is not a guard stays disabled. */
static struct perf_event *create_event(u32 type, u64 config, int cpu, bool guard)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = type,
		.config = config,
		.disabled = !guard,
		.pinned = guard,
		.exclusive = guard,
		.exclude_user = 1,
		.exclude_kernel = 1,
		.remove_on_exec = cpu < 0,
	};

	return perf_event_create_kernel_counter(&attr, cpu, cpu < 0 ? current : NULL, NULL, NULL);
}

/* Perf finds the PMU of a CPU by itself. */
static struct perf_event *create_on_cpu(unsigned int cpu, bool guard)
{
	return create_event(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, cpu, guard);
}

static struct perf_event *create_on_thread(u32 pmu_type, bool guard)
{
	u64 config = (u64)pmu_type << PERF_PMU_TYPE_SHIFT | PERF_COUNT_HW_INSTRUCTIONS;

	return create_event(PERF_TYPE_HARDWARE, config, -1, guard);
}

static int learn_pmu(unsigned int cpu)
{
	struct perf_event *event = create_on_cpu(cpu, false);
	unsigned int i = 0;

	if (IS_ERR(event))
		return PTR_ERR(event);
	while (i < nr_pmus && pmu_types[i] != event->pmu->type)
		i++;
	if (i == nr_pmus && i < ARRAY_SIZE(pmu_types))
		pmu_types[nr_pmus++] = event->pmu->type;
	perf_event_release_kernel(event);
	return 0;
}

int upmc_x86_perf_init(void)
{
	unsigned int cpu;
	int err;

	for_each_online_cpu(cpu) {
		err = learn_pmu(cpu);
		if (err == -ENOMEM)
			return err;
		if (err) {
			pr_err("no PMU on CPU %u; a virtual machine has one only if its host passes it on\n",
			       cpu);
			return -ENODEV;
		}
	}
	return 0;
}

/* Fails if perf refuses a raw event, or says that it needs an MSR besides its selector. */
int upmc_x86_check_selector(u64 config)
{
	unsigned int i;
	int err = 0;

	for (i = 0; i < nr_pmus && !err; i++) {
		struct perf_event *event = create_event(pmu_types[i], config, -1, false);

		if (IS_ERR(event))
			return PTR_ERR(event);
		err = event->hw.extra_reg.reg ? -EOPNOTSUPP : 0;
		perf_event_release_kernel(event);
	}
	return err;
}

/* As mapping the event would. This makes perf wipe the counters that it has used and left. */
static int grant_rdpmc(struct perf_event *event, struct mm_struct *mm)
{
	if (mmap_write_lock_killable(mm))
		return -EINTR;
	event->pmu->event_mapped(event, mm);
	mmap_write_unlock(mm);
	return 0;
}

static void revoke_rdpmc(struct perf_event *event, struct mm_struct *mm)
{
	event->pmu->event_unmapped(event, mm);
}

static u32 counters_of(const struct perf_event *event)
{
	int index = event->hw.idx;

	if (index < 0 || index >= INTEL_PMC_IDX_FIXED)
		return 0;
	return (upmc_amd_takes_pair(event->hw.config) ? 3U : 1U) << index;
}

/*
 * Returns the counters that perf holds on this CPU beside an active guard. Their enable bits would
 * not tell: a throttled event keeps a counter that is switched off. Interrupts are off, and only
 * this CPU changes the list.
 */
static u32 perf_counters(const struct perf_event *guard)
{
	struct perf_event *leader, *sibling;
	u32 counters = counters_of(guard);

	list_for_each_entry(leader, upmc_perf_pinned_events(guard->pmu), active_list) {
		if (leader->pmu == guard->pmu)
			counters |= counters_of(leader);
		list_for_each_entry(sibling, &leader->sibling_list, sibling_list)
			if (sibling->pmu == guard->pmu && sibling->state == PERF_EVENT_STATE_ACTIVE)
				counters |= counters_of(sibling);
	}
	return counters;
}

enum upmc_loss upmc_x86_enter(struct upmc_context *ctx)
{
	struct perf_event **guard;

	for_each_guard(guard, ctx) {
		/* Until perf has started the guard, it has not given out this CPU's counters. */
		if ((*guard)->state != PERF_EVENT_STATE_ACTIVE || (*guard)->hw.state)
			continue;
		ctx->arch.taken = perf_counters(*guard);
		return UPMC_LOSS_NONE;
	}
	return UPMC_LOSS_CROWDED;
}

u32 upmc_x86_busy(struct upmc_context *ctx)
{
	u32 taken;

	/* A CPU's guard has no neighbours. */
	if (!ctx->task)
		return counters_of(ctx->arch.guards[0]);

	raw_spin_lock_irq(&ctx->lock);
	taken = upmc_x86_enter(ctx) ? 0 : ctx->arch.taken;
	raw_spin_unlock_irq(&ctx->lock);
	return taken;
}

/*
 * Perf gives up on a pinned event that once found no room. And it keeps an event on its counter
 * for as long as it can, so a guard that a passing neighbour pushed onto one of ours would stay.
 */
static void revive_guards(struct upmc_context *ctx)
{
	struct perf_event **guard;

	for_each_guard(guard, ctx) {
		if (READ_ONCE((*guard)->state) != PERF_EVENT_STATE_ERROR &&
		    !(counters_of(*guard) & ctx->counters))
			continue;
		perf_event_disable(*guard);
		(*guard)->hw.idx = -1;
		perf_event_enable(*guard);
	}
}

static int guard_thread(struct upmc_context *ctx)
{
	struct perf_event *guard;
	unsigned int i;
	int err;

	for (i = 0; i < nr_pmus; i++) {
		guard = create_on_thread(pmu_types[i], true);
		if (IS_ERR(guard))
			return PTR_ERR(guard);
		ctx->arch.guards[i] = guard;
	}

	/* Comes after the guards, so that its wipe includes the counters that they have cleared. */
	err = grant_rdpmc(ctx->arch.guards[0], current->mm);
	if (err)
		return err;
	ctx->arch.mm = current->mm;
	mmgrab(ctx->arch.mm);
	return 0;
}

static int attach_thread(struct upmc_context *ctx)
{
	int err = 0;

	if (ctx->users)
		revive_guards(ctx);
	else
		err = guard_thread(ctx);
	if (err)
		return err;
	return __read_cr4() & X86_CR4_PCE ? 0 : UPMC_REFUSAL_RDPMC;
}

static int visit_mm(void *mm)
{
	preempt_disable();
	upmc_leave_mm();
	preempt_enable();
	kthread_use_mm(mm);
	kthread_unuse_mm(mm);
	return 0;
}

/*
 * Perf wipes the counters that it has used and left when a CPU next switches to an address space
 * with RDPMC. Brings that about now, before a CPU set is on them.
 */
static int flush_wipes(unsigned int cpu)
{
	struct perf_event *event = create_on_thread(pmu_types[0], false);
	int err;

	if (IS_ERR(event))
		return PTR_ERR(event);
	err = grant_rdpmc(event, current->mm);
	if (err)
		goto out;
	cpus_read_lock();
	err = cpu_online(cpu) ? smp_call_on_cpu(cpu, visit_mm, current->mm, false) : -ENODEV;
	cpus_read_unlock();
	revoke_rdpmc(event, current->mm);
out:
	perf_event_release_kernel(event);
	return err;
}

static void set_cpu_guard(struct upmc_context *ctx, struct perf_event *guard)
{
	raw_spin_lock_irq(&ctx->lock);
	swap(ctx->arch.guards[0], guard);
	raw_spin_unlock_irq(&ctx->lock);
	if (guard)
		perf_event_release_kernel(guard);
}

/* A CPU's guard does not come back from hotplug. */
static int attach_cpu(struct upmc_context *ctx)
{
	struct perf_event *guard = ctx->arch.guards[0];
	int ret;

	if (guard && READ_ONCE(guard->state) == PERF_EVENT_STATE_ACTIVE)
		return 0;

	guard = create_on_cpu(ctx->cpu, true);
	if (IS_ERR(guard))
		return cpu_online(ctx->cpu) ? PTR_ERR(guard) : UPMC_REFUSAL_OFFLINE;
	if (READ_ONCE(guard->state) == PERF_EVENT_STATE_ACTIVE)
		ret = flush_wipes(ctx->cpu);
	else
		ret = UPMC_REFUSAL_WATCHDOG;
	if (ret) {
		perf_event_release_kernel(guard);
		return ret == -ENODEV ? UPMC_REFUSAL_OFFLINE : ret;
	}
	set_cpu_guard(ctx, guard);
	return 0;
}

int upmc_x86_attach(struct upmc_context *ctx)
{
	int ret = ctx->task ? attach_thread(ctx) : attach_cpu(ctx);

	if (ret && !ctx->users)
		upmc_x86_detach(ctx);
	return ret;
}

void upmc_x86_detach(struct upmc_context *ctx)
{
	struct perf_event **guard;

	if (!ctx->task) {
		set_cpu_guard(ctx, NULL);
		return;
	}
	if (ctx->arch.mm) {
		revoke_rdpmc(ctx->arch.guards[0], ctx->arch.mm);
		mmdrop(ctx->arch.mm);
	}
	for_each_guard(guard, ctx)
		perf_event_release_kernel(*guard);
}

int upmc_x86_recover(struct upmc_context *ctx)
{
	int ret = 0;

	if (ctx->task)
		revive_guards(ctx);
	else
		ret = attach_cpu(ctx);
	return ret > 0 ? -ESTALE : ret;
}
