// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Wraps four operations of perf's x86 driver, for as long as the module is loaded. */
#include "perf/perf.h"
#include "perf/view.h"
#include "watch.h"

/* The driver's own operations, which are the same for every core type. */
static struct {
	int (*add)(struct perf_event *event, int flags);
	void (*del)(struct perf_event *event, int flags);
	void (*disable)(struct pmu *pmu);
	void (*enable)(struct pmu *pmu);
} original __ro_after_init;

static struct upmc_perf_view *begin_change(void)
{
	struct upmc_perf_view *view = this_cpu_ptr(&upmc_perf_views);

	if (!view->changing) {
		WRITE_ONCE(view->changing, true);
		/*
		 * Orders @changing before the read of the reserved counters. Either we see a new
		 * reservation, or upmc_perf_reserve() sees that this view is changing.
		 */
		smp_mb();
	}
	return view;
}

static int wrapped_add(struct perf_event *event, int flags)
{
	struct upmc_perf_view *view;
	u32 mask;
	int err;

	if (unlikely(upmc_perf_is_rescheduler(event)))
		return 0;
	view = begin_change();
	mask = READ_ONCE(upmc_perf_reserved);
	if (mask && !upmc_perf_admit(view, event, __ffs(mask)))
		return -EAGAIN;
	err = original.add(event, flags);
	if (err)
		return err;
	if (WARN_ON_ONCE(view->nr == ARRAY_SIZE(view->events)))
		return 0;
	view->events[view->nr] = event;
	WRITE_ONCE(view->nr, view->nr + 1);
	return 0;
}

static void wrapped_del(struct perf_event *event, int flags)
{
	struct perf_event **other;
	struct upmc_perf_view *view;

	if (unlikely(upmc_perf_is_rescheduler(event)))
		return;
	view = begin_change();
	WRITE_ONCE(view->wipe_pending, view->wipe_pending | counters_of(event));
	for_each_event(other, view) {
		if (*other == event) {
			WRITE_ONCE(view->nr, view->nr - 1);
			*other = view->events[view->nr];
			break;
		}
	}
	original.del(event, flags);
}

/* Perf is about to close the global enable, and so to hide that another tool has done so. */
static void wrapped_disable(struct pmu *pmu)
{
	/* Perf's own NMI handler closes it too. */
	if (unlikely(__this_cpu_read(upmc_x86_watches.running)) && !in_nmi())
		upmc_x86_check_enable(this_cpu_ptr(&upmc_x86_watches), 0);
	__this_cpu_write(upmc_x86_watches.paused, true);
	original.disable(pmu);
}

static void note_counters(struct upmc_perf_view *view)
{
	u32 held = 0, held_for_cpu = 0;
	bool has_flexible = false;
	struct perf_event **event;

	for_each_event(event, view) {
		held |= counters_of(*event);
		if (!is_for_cpu(*event))
			continue;
		held_for_cpu |= counters_of(*event);
		has_flexible |= !is_pinned(*event);
	}
	__this_cpu_write(upmc_perf_held, held);
	WRITE_ONCE(view->held_for_cpu, held_for_cpu);
	WRITE_ONCE(view->has_flexible, has_flexible);
	if (unlikely(__this_cpu_read(upmc_perf_reloadable)))
		upmc_perf_note_reloads(view);
	if (unlikely(upmc_x86_vendor.leaks))
		upmc_perf_note_leaks(view);
	/* Orders all that before @changing. Pairs with the acquire in may_differ(). */
	smp_store_release(&view->changing, false);
}

/* This is where perf gives its events their counters. */
static void wrapped_enable(struct pmu *pmu)
{
	struct upmc_perf_view *view = this_cpu_ptr(&upmc_perf_views);

	original.enable(pmu);
	__this_cpu_write(upmc_x86_watches.paused, false);
	if (!view->changing)
		return;
	note_counters(view);
	if (unlikely(READ_ONCE(upmc_x86_cycles_are_open)))
		upmc_x86_open_cycles_verify();
}

/* Calls @fn with perf's events on general counters stopped. Interrupts are off. */
void upmc_perf_run_alone(void (*fn)(void *arg), void *arg)
{
	struct upmc_perf_view *view = this_cpu_ptr(&upmc_perf_views);
	struct pmu *pmu = upmc_perf_pmus[0];
	unsigned long stopped = 0;
	unsigned int i;

	pmu->pmu_disable(pmu);
	for (i = 0; i < view->nr; i++) {
		struct perf_event *event = view->events[i];

		if (!counters_of(event) || event->hw.state & PERF_HES_STOPPED)
			continue;
		pmu->stop(event, PERF_EF_UPDATE);
		__set_bit(i, &stopped);
	}
	pmu->pmu_enable(pmu);

	fn(arg);

	pmu->pmu_disable(pmu);
	for_each_set_bit(i, &stopped, X86_PMC_IDX_MAX)
		pmu->start(view->events[i], PERF_EF_RELOAD);
	pmu->pmu_enable(pmu);
}

static void wrap(struct pmu *pmu)
{
	/* Orders the saving of the originals before the wrappers that call them. */
	smp_store_release(&pmu->pmu_enable, wrapped_enable);
	/* Orders enable before disable, so that each pause that is noted also ends. */
	smp_store_release(&pmu->pmu_disable, wrapped_disable);
	WRITE_ONCE(pmu->del, wrapped_del);
	/* Orders del before add, so that each event that enters a view also leaves it. */
	smp_store_release(&pmu->add, wrapped_add);
}

/* A CPU that comes online may be the first of its core type. */
int upmc_perf_wrap_late(unsigned int cpu)
{
	unsigned int known = upmc_perf_nr_pmus;
	int err;

	err = upmc_perf_find_pmu(cpu);
	if (err) {
		pr_err("cannot create a perf event on CPU %u: error %d\n", cpu, err);
		return err;
	}
	if (upmc_perf_nr_pmus == known)
		return 0;
	wrap(upmc_perf_pmus[known]);
	return upmc_perf_reschedule(cpu);
}

int upmc_perf_wrap_init(void)
{
	struct pmu *pmu = upmc_perf_pmus[0];
	unsigned int i, cpu;
	int err;

	original.add = pmu->add;
	original.del = pmu->del;
	original.disable = pmu->pmu_disable;
	original.enable = pmu->pmu_enable;
	/* Perf may have used any counter before the module was loaded. */
	for_each_possible_cpu(cpu)
		per_cpu(upmc_perf_views, cpu).wipe_pending = ~0U;

	for (i = 0; i < upmc_perf_nr_pmus; i++)
		wrap(upmc_perf_pmus[i]);
	/* The events that are running already enter the views when perf adds them again. */
	for_each_online_cpu(cpu) {
		err = upmc_perf_reschedule(cpu);
		if (err) {
			pr_err("cannot have perf reschedule CPU %u: error %d\n", cpu, err);
			upmc_perf_wrap_exit();
			return err;
		}
	}
	return 0;
}

void upmc_perf_wrap_exit(void)
{
	unsigned int i;

	/* A worker that is under way needs the wrappers. A later one finds nothing reserved. */
	upmc_perf_cancel_work();

	for (i = 0; i < upmc_perf_nr_pmus; i++) {
		struct pmu *pmu = upmc_perf_pmus[i];

		WRITE_ONCE(pmu->add, original.add);
		WRITE_ONCE(pmu->pmu_disable, original.disable);
		WRITE_ONCE(pmu->pmu_enable, original.enable);
		/* Orders del last: without its wrapper, a view keeps events that are gone. */
		smp_store_release(&pmu->del, original.del);
	}
	/* The wrappers run with interrupts off, so this waits for the last of them. */
	synchronize_rcu();
	upmc_perf_cancel_work();
}
