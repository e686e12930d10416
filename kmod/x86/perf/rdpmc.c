// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * RDPMC, which perf grants to a whole address space.
 *
 * So that no reader sees old counts, perf wipes the counters that it has left when a CPU next
 * switches to an address space with RDPMC. A set may be on one of them by then. So when a set is
 * given such a counter, a worker on that CPU brings the wipe about at once.
 */
#include <linux/kthread.h>
#include <linux/sched/mm.h>
#include <linux/wait_bit.h>
#include <linux/workqueue.h>

#include "perf/perf.h"
#include "perf/view.h"

/* How long to wait for a worker. One that has not run by then is behind a real-time task. */
#define WORKER_WAIT_MS 5

struct wipe {
	struct work_struct work;
	struct mm_struct
		*mm; /* an address space with RDPMC to switch to, while the work is queued */
};

static DEFINE_PER_CPU(struct wipe, wipes);

/* Grants RDPMC to an address space as mapping a perf event would, and takes a reference to it. */
static int grant(struct mm_struct *mm)
{
	if (mmap_write_lock_killable(mm))
		return -EINTR;
	upmc_perf_anchor->pmu->event_mapped(upmc_perf_anchor, mm);
	mmap_write_unlock(mm);
	mmgrab(mm);
	return 0;
}

static void revoke(struct mm_struct *mm)
{
	upmc_perf_anchor->pmu->event_unmapped(upmc_perf_anchor, mm);
	mmdrop(mm);
}

int upmc_perf_attach(struct upmc_hw_context *ctx, bool first, u32 *refusal)
{
	int err;

	if (!ctx->task)
		return 0;
	if (first) {
		err = grant(current->mm);
		if (err)
			return err;
		ctx->arch.mm = current->mm;
	}
	if (__read_cr4() & X86_CR4_PCE)
		return 0;
	if (first)
		upmc_perf_detach(ctx);
	return upmc_refuse(refusal, UPMC_REFUSAL_RDPMC);
}

void upmc_perf_detach(struct upmc_hw_context *ctx)
{
	if (ctx->task)
		revoke(ctx->arch.mm);
}

static bool may_wipe_reserved(unsigned int cpu)
{
	return READ_ONCE(per_cpu(upmc_perf_views, cpu).wipe_pending) &
	       READ_ONCE(upmc_perf_reserved);
}

/* The caller is about to have perf do its wiping on this CPU. */
static void forget_wipes(void)
{
	this_cpu_write(upmc_perf_views.wipe_pending, 0);
}

/*
 * Switches to an address space with RDPMC, at which perf wipes. No thread's sets are loaded while a
 * worker runs, and this unloads the CPU's sets meanwhile.
 */
static void wipe_now(struct work_struct *work)
{
	struct wipe *wipe = container_of(work, struct wipe, work);
	struct mm_struct *mm = wipe->mm;

	preempt_disable();
	upmc_cpu_unload_sets();
	forget_wipes();
	/* The worker may have borrowed this very address space, and would then not switch. */
	upmc_leave_mm();
	kthread_use_mm(mm);
	upmc_cpu_load_sets();
	preempt_enable();

	kthread_unuse_mm(mm);
	revoke(mm);
	/* Orders the clearing before the check for waiters in wake_up_var(). */
	xchg(&wipe->mm, NULL);
	wake_up_var(&wipe->mm);
}

/*
 * Has perf do its wiping now, on each CPU where that could hit a reserved counter. This waits only
 * for the caller's own CPU, and briefly. If a worker is held up and perf wipes a loaded set's
 * counter first, the tag reveals that and the set is lost.
 */
int upmc_perf_flush_wipes(void)
{
	struct wipe *wipe, *local = NULL;
	unsigned int cpu;
	int err;

	for_each_online_cpu(cpu) {
		wipe = per_cpu_ptr(&wipes, cpu);
		if (!may_wipe_reserved(cpu) || READ_ONCE(wipe->mm))
			continue;
		err = grant(current->mm);
		if (err)
			return err;
		WRITE_ONCE(wipe->mm, current->mm);
		if (cpu == raw_smp_processor_id())
			local = wipe;
		queue_work_on(cpu, system_highpri_wq, &wipe->work);
	}
	if (local)
		wait_var_event_timeout(&local->mm, !READ_ONCE(local->mm),
				       msecs_to_jiffies(WORKER_WAIT_MS) + 1);
	return 0;
}

void upmc_perf_rdpmc_init(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		INIT_WORK(&per_cpu(wipes, cpu).work, wipe_now);
}

void upmc_perf_rdpmc_exit(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		struct wipe *wipe = per_cpu_ptr(&wipes, cpu);

		if (cancel_work_sync(&wipe->work))
			revoke(wipe->mm);
	}
}
