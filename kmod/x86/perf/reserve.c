// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Reserves counters for sets, and has perf move its events off them. */
#include <linux/irq_work.h>
#include <linux/smp.h>
#include <linux/workqueue.h>

#include "perf/perf.h"
#include "perf/view.h"

/* The counters that sets hold, on every CPU. The core serialises changes. */
u32 upmc_perf_reserved;

/*
 * Perf serves a CPU's flexible events before a thread's, so they could starve the events that a
 * thread has opened on itself. They leave this many counters to those, until the last set closes.
 */
atomic_t upmc_perf_headroom;

static void make_room_in_worker(struct work_struct *work)
{
	upmc_perf_make_room();
}

static DECLARE_WORK(room_work, make_room_in_worker);

static void queue_room_work(struct irq_work *work)
{
	queue_work(system_highpri_wq, &room_work);
}

/* Perf adds events under scheduler locks, where no worker can be woken. */
static DEFINE_IRQ_WORK(room_irq_work, queue_room_work);

/* For callers that cannot sleep. */
void upmc_perf_make_room_later(void)
{
	irq_work_queue(&room_irq_work);
}

void upmc_perf_cancel_room_work(void)
{
	irq_work_sync(&room_irq_work);
	cancel_work_sync(&room_work);
}

/*
 * Grows the headroom to what the current thread's own flexible events need, plus @more counters,
 * and returns whether it had to. The headroom holds on every CPU, so that a thread finds room
 * wherever it is moved.
 */
bool upmc_perf_grow_headroom(const struct upmc_perf_view *view, int more)
{
	int wanted = more, kept = atomic_read(&upmc_perf_headroom);
	struct perf_event *const *event;

	for_each_event(event, view)
		if (is_own_flexible(*event))
			wanted += upmc_x86_vendor.needs(*event).general;
	while (wanted > kept)
		if (atomic_try_cmpxchg(&upmc_perf_headroom, &kept, wanted))
			return true;
	return false;
}

/* Whether perf's events on @cpu may be on counter @limit or above, or in the headroom. */
static bool is_in_the_way(unsigned int cpu, unsigned int limit)
{
	struct upmc_perf_view *view = per_cpu_ptr(&upmc_perf_views, cpu);

	/* Orders @changing before the masks. Pairs with the release in wrapped_enable(). */
	if (smp_load_acquire(&view->changing))
		return true;
	if (atomic_read(&upmc_perf_headroom) && READ_ONCE(view->nr))
		return true;
	return READ_ONCE(per_cpu(upmc_perf_held, cpu)) >> limit;
}

/* Has perf add its events again on each CPU where upmc_perf_admit() might now turn one away. */
int upmc_perf_make_room(void)
{
	u32 mask = READ_ONCE(upmc_perf_reserved);
	unsigned int cpu;
	int kept, err;

	if (!mask)
		return 0;
	local_irq_disable();
	upmc_perf_grow_headroom(this_cpu_ptr(&upmc_perf_views), 0);
	local_irq_enable();
	/* The headroom grows if this round turns away one of the calling thread's own events. */
	do {
		kept = atomic_read(&upmc_perf_headroom);
		for_each_online_cpu(cpu) {
			if (!is_in_the_way(cpu, __ffs(mask)))
				continue;
			err = upmc_perf_reschedule(cpu);
			if (err)
				return err;
		}
	} while (atomic_read(&upmc_perf_headroom) > kept);
	return 0;
}

/*
 * A counter is reserved on every CPU for as long as a set has it. If it were reserved only while
 * the set's thread runs, the CPU's flexible events would move onto it in between, and perf does not
 * move them at a switch.
 */
int upmc_perf_reserve(unsigned int index)
{
	unsigned int cpu;
	int err;

	WRITE_ONCE(upmc_perf_reserved, upmc_perf_reserved | BIT(index));
	/* Orders the reservation before the reads of the views. Pairs with begin_change(). */
	smp_mb();
	err = upmc_perf_make_room();
	if (err)
		goto err_unreserve;
	for_each_online_cpu(cpu) {
		if (READ_ONCE(per_cpu(upmc_perf_views, cpu).held_for_cpu) & BIT(index)) {
			err = -EBUSY;
			goto err_unreserve;
		}
	}
	return 0;

err_unreserve:
	upmc_perf_unreserve(index);
	return err;
}

/* The events that were turned away come back at perf's next rotation. */
void upmc_perf_unreserve(unsigned int index)
{
	WRITE_ONCE(upmc_perf_reserved, upmc_perf_reserved & ~BIT(index));
	if (!upmc_perf_reserved)
		atomic_set(&upmc_perf_headroom, 0);
}

static void count_pinned(void *nr)
{
	*(unsigned int *)nr =
		upmc_perf_demand_of(this_cpu_ptr(&upmc_perf_views), is_pinned_for_cpu).general;
}

/* The counters that perf needs for the events that cannot wait, where this context runs now. */
u32 upmc_perf_busy(struct upmc_hw_context *ctx)
{
	unsigned int nr = 0;

	if (ctx->task) {
		local_irq_disable();
		nr = upmc_perf_demand_of(this_cpu_ptr(&upmc_perf_views), is_pinned_or_own).general;
		local_irq_enable();
	} else {
		smp_call_function_single(ctx->cpu, count_pinned, &nr, true);
	}
	/* Perf packs them onto the lowest counters. */
	return BIT_ULL(min(nr, 32U)) - 1;
}

bool upmc_perf_has_own_events(void)
{
	struct upmc_perf_demand demand;

	local_irq_disable();
	demand = upmc_perf_demand_of(this_cpu_ptr(&upmc_perf_views), is_own_flexible);
	local_irq_enable();
	return demand.general || demand.fixed;
}
