// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Reserves counters for sets, and has perf move its events off them. */
#include <linux/smp.h>

#include "perf/perf.h"
#include "perf/view.h"

/* The counters that sets hold, on every CPU. The core serialises changes. */
u32 upmc_perf_reserved;

static struct upmc_later room;

/* Whether perf has an event of @cpu on counter @limit or above. */
static bool is_on_reserved(unsigned int cpu, unsigned int limit)
{
	return READ_ONCE(per_cpu(upmc_perf_held, cpu)) >> limit;
}

/* Whether other events might run on @cpu if perf offered them now, with @limit and the headroom. */
static bool may_differ(unsigned int cpu, unsigned int limit)
{
	struct upmc_perf_view *view = per_cpu_ptr(&upmc_perf_views, cpu);

	/* Orders @changing before the rest. Pairs with the release in note_counters(). */
	if (smp_load_acquire(&view->changing) || is_on_reserved(cpu, limit))
		return true;
	return upmc_perf_headroom() && READ_ONCE(view->has_flexible);
}

/* Has perf add its events again on each CPU that @is_due picks. That interrupts the CPU. */
static int reschedule(bool (*is_due)(unsigned int cpu, unsigned int limit))
{
	u32 mask = READ_ONCE(upmc_perf_reserved);
	unsigned int cpu;
	int err;

	if (!mask)
		return 0;
	for_each_online_cpu(cpu) {
		if (!is_due(cpu, __ffs(mask)))
			continue;
		err = upmc_perf_reschedule(cpu);
		if (err)
			return err;
	}
	return 0;
}

/* The headroom grows if a round turns away one of the calling thread's own events. */
static int make_room(void)
{
	int kept, err;

	do {
		kept = upmc_perf_headroom();
		err = reschedule(may_differ);
	} while (!err && upmc_perf_headroom() != kept);
	return err;
}

static struct upmc_perf_demand demand_here(bool (*chosen)(const struct perf_event *))
{
	struct upmc_perf_demand demand;

	local_irq_disable();
	demand = upmc_perf_demand_of(this_cpu_ptr(&upmc_perf_views), chosen);
	local_irq_enable();
	return demand;
}

/* Has perf leave the reserved counters if it now can. Usually it has, and no CPU is disturbed. */
int upmc_perf_clear_reserved(void)
{
	if (upmc_perf_grow_headroom(demand_here(is_own_flexible)))
		return make_room();
	return reschedule(is_on_reserved);
}

static void make_room_in_worker(struct work_struct *work)
{
	make_room();
}

/* The headroom has grown, and the caller cannot sleep. */
void upmc_perf_make_room_later(void)
{
	upmc_later_queue(&room);
}

void upmc_perf_reserve_init(void)
{
	upmc_later_init(&room, system_highpri_wq, make_room_in_worker);
	upmc_perf_headroom_init();
}

void upmc_perf_cancel_work(void)
{
	upmc_later_cancel(&room);
	upmc_perf_cancel_review();
}

/* The counters of @cpu that perf does not leave when a thread does. */
static u32 kept_on(unsigned int cpu)
{
	return READ_ONCE(per_cpu(upmc_perf_views, cpu).held_for_cpu) |
	       READ_ONCE(per_cpu(upmc_perf_reloading, cpu));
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
	upmc_perf_grow_headroom(demand_here(is_own_flexible));
	err = make_room();
	if (err)
		goto err_unreserve;
	for_each_online_cpu(cpu) {
		if (kept_on(cpu) & BIT(index)) {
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
		upmc_perf_drop_headroom();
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

	if (ctx->task)
		nr = demand_here(is_pinned_or_own).general;
	else
		smp_call_function_single(ctx->cpu, count_pinned, &nr, true);
	/* Perf packs them onto the lowest counters. */
	return BIT_ULL(min(nr, 32U)) - 1;
}

bool upmc_perf_has_own_events(void)
{
	struct upmc_perf_demand demand = demand_here(is_own_flexible);

	return demand.general || demand.fixed;
}
