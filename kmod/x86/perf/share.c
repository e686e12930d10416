// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Keeps perf's events off the counters that sets have reserved.
 *
 * Perf's x86 driver cannot be told to leave a counter out. But it packs its events onto the lowest
 * counters, and sets take the highest. So while the module is loaded we wrap the driver's add, del
 * and pmu_enable, and admit an event only if all of a CPU's events then fit below the lowest
 * reserved counter. Perf multiplexes the others, as it does whenever it is short of counters.
 *
 * Some events cannot wait: see may_wait(). One of those is admitted regardless. If it lands on the
 * counter of a loaded set, the counter's tag reveals that and the set is lost.
 */
#include <linux/irq_work.h>
#include <linux/smp.h>
#include <linux/workqueue.h>

#include "perf/perf.h"

/* Perf's events on one CPU. Only that CPU writes here, with interrupts off. */
struct view {
	struct perf_event *events[X86_PMC_IDX_MAX];
	unsigned int nr;
	bool changing; /* events have come or gone since perf last programmed the counters */
	u32 held_for_cpu; /* the part of upmc_perf_held that does not leave with a thread */
	u32 left; /* counters that perf has left, and may still wipe */
};

static DEFINE_PER_CPU(struct view, views);
DEFINE_PER_CPU(u32, upmc_perf_held);

/* The counters that sets hold, on every CPU. The core serialises changes. */
static u32 reserved;

/*
 * Perf serves a CPU's flexible events before a thread's, so they could starve the events that a
 * thread has opened on itself. They leave this many counters to those, until the last set closes.
 */
static atomic_t headroom;

/* The driver's own operations, which are the same for every core type. */
static struct {
	int (*add)(struct perf_event *event, int flags);
	void (*del)(struct perf_event *event, int flags);
	void (*enable)(struct pmu *pmu);
} original __ro_after_init;

#define for_each_event(event, view) \
	for ((event) = (view)->events; (event) < (view)->events + (view)->nr; (event)++)

static bool is_for_cpu(const struct perf_event *event)
{
	return !event->hw.target;
}

static bool is_pinned(const struct perf_event *event)
{
	return event->group_leader->attr.pinned;
}

/* Whether a thread has opened the event on itself. */
static bool is_own(const struct perf_event *event)
{
	return !is_for_cpu(event) && READ_ONCE(event->owner) == event->hw.target;
}

static bool is_own_flexible(const struct perf_event *event)
{
	return is_own(event) && !is_pinned(event);
}

static bool is_pinned_or_own(const struct perf_event *event)
{
	return is_pinned(event) || is_own(event);
}

static bool is_pinned_for_cpu(const struct perf_event *event)
{
	return is_pinned(event) && is_for_cpu(event);
}

static bool is_any(const struct perf_event *event)
{
	return true;
}

/* The general counters that an event is on, or was on when it last ran. */
static u32 counters_of(const struct perf_event *event)
{
	int index = event->hw.idx;

	if (index < 0 || index >= INTEL_PMC_IDX_FIXED)
		return 0;
	return (upmc_amd_takes_pair(event->hw.config) ? 3U : 1U) << index;
}

/* What some of a CPU's events need. */
struct demand {
	unsigned int general;
	u32 fixed; /* a mask */
};

static void demand_add(struct demand *demand, const struct perf_event *event)
{
	struct upmc_x86_needs needs = upmc_x86_vendor.needs(event);

	if (needs.fixed & ~demand->fixed)
		demand->fixed |= needs.fixed;
	else
		demand->general += needs.general;
}

static struct demand demand_of(const struct view *view, bool (*chosen)(const struct perf_event *))
{
	struct perf_event *const *event;
	struct demand demand = {};

	for_each_event(event, view)
		if (chosen(*event))
			demand_add(&demand, *event);
	return demand;
}

/* Whether @event fits below counter @limit beside the chosen events, or needs no general one. */
static bool fits(const struct view *view, bool (*chosen)(const struct perf_event *),
		 const struct perf_event *event, unsigned int limit)
{
	struct demand demand = demand_of(view, chosen);
	unsigned int before = demand.general;

	demand_add(&demand, event);
	if (demand.general == before)
		return true;
	return demand.general <= limit && upmc_x86_vendor.needs(event).lowest < limit;
}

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

/*
 * Returns true if the headroom had to grow for the thread's own events, and @more counters. It holds
 * on every CPU, so that a thread finds room wherever it is moved.
 */
static bool grow_headroom(const struct view *view, int more)
{
	int wanted = more, kept = atomic_read(&headroom);
	struct perf_event *const *event;

	for_each_event(event, view)
		if (is_own_flexible(*event))
			wanted += upmc_x86_vendor.needs(*event).general;
	while (wanted > kept)
		if (atomic_try_cmpxchg(&headroom, &kept, wanted))
			return true;
	return false;
}

static bool leaves_headroom(const struct view *view, const struct perf_event *event,
			    unsigned int limit)
{
	unsigned int kept = atomic_read(&headroom);
	struct demand demand;

	if (!kept || !is_for_cpu(event) || is_pinned(event))
		return true;
	demand = demand_of(view, is_any);
	demand_add(&demand, event);
	return demand.general + kept <= limit;
}

/*
 * Whether an event could be turned away. A pinned one would be dead for good. So would a thread's
 * own, unless other people's events are all that can be in its way. And a thread that has mapped
 * its event may execute RDPMC without checking that it has a counter.
 */
static bool may_wait(const struct view *view, const struct perf_event *event, unsigned int limit)
{
	if (is_pinned(event))
		return false;
	if (!is_own(event))
		return true;
	if (!fits(view, is_pinned_or_own, event, limit))
		return false;
	if (grow_headroom(view, upmc_x86_vendor.needs(event).general))
		irq_work_queue(&room_irq_work);
	return !upmc_perf_event_is_mapped(event);
}

static bool admit(const struct view *view, struct perf_event *event, unsigned int limit)
{
	u32 previous = counters_of(event);
	struct perf_event *const *other;

	if (!leaves_headroom(view, event, limit))
		return false;
	if (may_wait(view, event, limit) && !fits(view, is_any, event, limit))
		return false;

	/* Perf keeps all events on their previous counters, unless one of them has none. */
	for_each_event(other, view)
		previous |= counters_of(*other);
	if (previous >> limit)
		event->hw.idx = -1;
	return true;
}

static struct view *begin_change(void)
{
	struct view *view = this_cpu_ptr(&views);

	if (!view->changing) {
		WRITE_ONCE(view->changing, true);
		/* We see a new reservation, or upmc_perf_reserve() sees that we are changing. */
		smp_mb();
	}
	return view;
}

static int wrapped_add(struct perf_event *event, int flags)
{
	struct view *view;
	u32 mask;
	int err;

	if (unlikely(upmc_perf_is_rescheduler(event)))
		return 0;
	view = begin_change();
	mask = READ_ONCE(reserved);
	if (mask && !admit(view, event, __ffs(mask)))
		return -EAGAIN;
	err = original.add(event, flags);
	if (!err && !WARN_ON_ONCE(view->nr == ARRAY_SIZE(view->events))) {
		view->events[view->nr] = event;
		WRITE_ONCE(view->nr, view->nr + 1);
	}
	return err;
}

static void wrapped_del(struct perf_event *event, int flags)
{
	struct perf_event **other;
	struct view *view;

	if (unlikely(upmc_perf_is_rescheduler(event)))
		return;
	view = begin_change();
	WRITE_ONCE(view->left, view->left | counters_of(event));
	for_each_event(other, view) {
		if (*other == event) {
			WRITE_ONCE(view->nr, view->nr - 1);
			*other = view->events[view->nr];
			break;
		}
	}
	original.del(event, flags);
}

/* This is where perf gives its events their counters. */
static void wrapped_enable(struct pmu *pmu)
{
	struct view *view = this_cpu_ptr(&views);
	u32 held = 0, held_for_cpu = 0;
	struct perf_event **event;

	original.enable(pmu);
	if (!view->changing)
		return;
	for_each_event(event, view) {
		held |= counters_of(*event);
		if (is_for_cpu(*event))
			held_for_cpu |= counters_of(*event);
	}
	__this_cpu_write(upmc_perf_held, held);
	WRITE_ONCE(view->held_for_cpu, held_for_cpu);
	/* Pairs with the acquire in is_in_the_way(). */
	smp_store_release(&view->changing, false);
}

static bool is_in_the_way(unsigned int cpu, unsigned int limit)
{
	struct view *view = per_cpu_ptr(&views, cpu);

	/* Pairs with the release in wrapped_enable(). */
	if (smp_load_acquire(&view->changing))
		return true;
	if (atomic_read(&headroom) && READ_ONCE(view->nr))
		return true;
	return READ_ONCE(per_cpu(upmc_perf_held, cpu)) >> limit;
}

/* Has perf admit its events anew on each CPU where they may not be what admit() would allow. */
int upmc_perf_make_room(void)
{
	u32 mask = READ_ONCE(reserved);
	unsigned int cpu;
	int kept, err;

	if (!mask)
		return 0;
	local_irq_disable();
	grow_headroom(this_cpu_ptr(&views), 0);
	local_irq_enable();
	/* The headroom grows if this round turns away one of the calling thread's own events. */
	do {
		kept = atomic_read(&headroom);
		for_each_online_cpu(cpu) {
			err = is_in_the_way(cpu, __ffs(mask)) ? upmc_perf_reschedule(cpu) : 0;
			if (err)
				return err;
		}
	} while (atomic_read(&headroom) > kept);
	return 0;
}

/*
 * A counter is reserved on every CPU for as long as a set has it. Were it reserved only while its
 * thread runs, the CPU's flexible events would be on it at each switch, and perf leaves those be.
 */
int upmc_perf_reserve(unsigned int index)
{
	unsigned int cpu;
	int err;

	WRITE_ONCE(reserved, reserved | BIT(index));
	smp_mb(); /* pairs with the one in begin_change() */
	err = upmc_perf_make_room();
	for_each_online_cpu(cpu)
		if (!err && READ_ONCE(per_cpu(views, cpu).held_for_cpu) & BIT(index))
			err = -EBUSY;
	if (err)
		upmc_perf_unreserve(index);
	return err;
}

/* The events that were turned away come back at perf's next rotation. */
void upmc_perf_unreserve(unsigned int index)
{
	WRITE_ONCE(reserved, reserved & ~BIT(index));
	if (!reserved)
		atomic_set(&headroom, 0);
}

static void count_pinned(void *nr)
{
	*(unsigned int *)nr = demand_of(this_cpu_ptr(&views), is_pinned_for_cpu).general;
}

/* The counters that the events which cannot wait will take, where this context runs now. */
u32 upmc_perf_busy(struct upmc_hw_context *ctx)
{
	unsigned int nr = 0;

	if (ctx->task) {
		local_irq_disable();
		nr = demand_of(this_cpu_ptr(&views), is_pinned_or_own).general;
		local_irq_enable();
	} else {
		smp_call_function_single(ctx->cpu, count_pinned, &nr, true);
	}
	return BIT_ULL(min(nr, 32U)) - 1;
}

bool upmc_perf_has_own_events(void)
{
	struct demand demand;

	local_irq_disable();
	demand = demand_of(this_cpu_ptr(&views), is_own_flexible);
	local_irq_enable();
	return demand.general || demand.fixed;
}

bool upmc_perf_may_wipe_reserved(unsigned int cpu)
{
	return READ_ONCE(per_cpu(views, cpu).left) & READ_ONCE(reserved);
}

/* The caller is about to have perf do its wiping on this CPU. */
void upmc_perf_forget_wipes(void)
{
	this_cpu_write(views.left, 0);
}

/*
 * A CPU that comes online or wakes up may have its global enable closed, and perf opens it only
 * when it next changes its events. Interrupts are off.
 */
void upmc_perf_open_global_enable(void)
{
	struct pmu *pmu = upmc_perf_pmus[0];

	pmu->pmu_disable(pmu);
	original.enable(pmu);
}

/* Calls @fn with the global enable open, and perf's events on general counters stopped. */
void upmc_perf_run_alone(void (*fn)(void *arg), void *arg)
{
	struct view *view = this_cpu_ptr(&views);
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
	original.enable(pmu);

	fn(arg);

	pmu->pmu_disable(pmu);
	for_each_set_bit(i, &stopped, X86_PMC_IDX_MAX)
		pmu->start(view->events[i], PERF_EF_RELOAD);
	original.enable(pmu);
}

static void wrap(struct pmu *pmu)
{
	/* No CPU meets a wrapper before it can see the originals. */
	smp_store_release(&pmu->pmu_enable, wrapped_enable);
	WRITE_ONCE(pmu->del, wrapped_del);
	/* No event enters a view before its removal would be seen. */
	smp_store_release(&pmu->add, wrapped_add);
}

/* A CPU that comes online may be the first of its core type. */
int upmc_perf_share_late(unsigned int cpu)
{
	unsigned int known = upmc_perf_nr_pmus;
	int err = upmc_perf_find_pmu(cpu);

	if (err || known == upmc_perf_nr_pmus)
		return err;
	wrap(upmc_perf_pmus[known]);
	return upmc_perf_reschedule(cpu);
}

int upmc_perf_share_init(void)
{
	struct pmu *pmu = upmc_perf_pmus[0];
	unsigned int i, cpu;
	int err = 0;

	original.add = pmu->add;
	original.del = pmu->del;
	original.enable = pmu->pmu_enable;
	for_each_possible_cpu(cpu)
		per_cpu(views, cpu).left = ~0U;

	for (i = 0; i < upmc_perf_nr_pmus; i++)
		wrap(upmc_perf_pmus[i]);
	/* The events that are running already enter the views when perf adds them again. */
	for_each_online_cpu(cpu)
		err = err ?: upmc_perf_reschedule(cpu);
	if (err)
		upmc_perf_share_exit();
	return err;
}

void upmc_perf_share_exit(void)
{
	unsigned int i;

	/* A worker that is under way needs the wrappers. A later one finds nothing reserved. */
	irq_work_sync(&room_irq_work);
	cancel_work_sync(&room_work);

	for (i = 0; i < upmc_perf_nr_pmus; i++) {
		struct pmu *pmu = upmc_perf_pmus[i];

		WRITE_ONCE(pmu->add, original.add);
		WRITE_ONCE(pmu->pmu_enable, original.enable);
		/* No CPU looks at a view from which an event has gone unseen. */
		smp_store_release(&pmu->del, original.del);
	}
	/* The wrappers run with interrupts off, so this waits for the last of them. */
	synchronize_rcu();
	irq_work_sync(&room_irq_work);
	cancel_work_sync(&room_work);
}
