// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Perf serves a CPU's flexible events before a thread's, so beside a set they could starve the
 * events that a thread has opened on itself. The headroom is what they must leave to those. It
 * holds on every CPU, so that a thread finds room wherever it is moved.
 *
 * It grows when such an event comes onto a CPU. Perf does not say when one is closed, so the
 * threads' events are looked at again whenever the headroom is in someone's way.
 */
#include <linux/sched/signal.h>

#include "perf/perf.h"
#include "perf/view.h"

#define REVIEW_INTERVAL (HZ / 10)

/* A struct upmc_perf_demand, packed so that it changes at once. */
static atomic_t headroom;

static struct upmc_later review;
static unsigned long last_review = INITIAL_JIFFIES - REVIEW_INTERVAL;

static int pack(struct upmc_perf_demand demand)
{
	return demand.fixed << 8 | min_t(unsigned int, demand.general, U8_MAX);
}

static struct upmc_perf_demand unpack(int packed)
{
	return (struct upmc_perf_demand){ .general = (u8)packed, .fixed = packed >> 8 };
}

/* What is enough for either demand. */
static struct upmc_perf_demand either(struct upmc_perf_demand a, struct upmc_perf_demand b)
{
	return (struct upmc_perf_demand){ .general = max(a.general, b.general),
					  .fixed = a.fixed | b.fixed };
}

/* Returns a number that changes when the headroom does, and is 0 if there is none. */
int upmc_perf_headroom(void)
{
	return atomic_read(&headroom);
}

/* Makes the headroom enough for a thread's @own events, and returns whether it had to grow. */
bool upmc_perf_grow_headroom(struct upmc_perf_demand own)
{
	int kept = atomic_read(&headroom), wanted;

	do {
		wanted = pack(either(unpack(kept), own));
		if (wanted == kept)
			return false;
	} while (!atomic_try_cmpxchg(&headroom, &kept, wanted));
	return true;
}

void upmc_perf_drop_headroom(void)
{
	atomic_set(&headroom, 0);
}

/* The general counters that @others and the headroom need together. */
static unsigned int with_headroom(struct upmc_perf_demand others)
{
	struct upmc_perf_demand kept = unpack(atomic_read(&headroom));

	return others.general + kept.general + hweight32(others.fixed & kept.fixed);
}

static bool is_not_own_flexible(const struct perf_event *event)
{
	return !is_own_flexible(event);
}

/* Whether @event leaves the headroom free below counter @limit, or need not. */
bool upmc_perf_leaves_headroom(const struct upmc_perf_view *view, const struct perf_event *event,
			       unsigned int limit)
{
	struct upmc_perf_demand others;
	unsigned int before, after;

	if (!atomic_read(&headroom) || !is_flexible_for_cpu(event))
		return true;
	others = upmc_perf_demand_of(view, is_not_own_flexible);
	before = with_headroom(others);
	upmc_perf_demand_add(&others, event);
	after = with_headroom(others);
	if (after <= limit || after == before)
		return true;

	if (jiffies - READ_ONCE(last_review) >= REVIEW_INTERVAL) {
		WRITE_ONCE(last_review, jiffies);
		upmc_later_queue(&review);
	}
	return false;
}

/* Raises @needed to what the @thread's own events need. Returns false if they are changing. */
static bool add_thread(struct upmc_perf_demand *needed, struct task_struct *thread)
{
	struct upmc_perf_demand own = {};
	struct perf_event *event;

	if (list_empty(&thread->perf_event_list))
		return true;
	if (!mutex_trylock(&thread->perf_event_mutex))
		return false;
	list_for_each_entry(event, &thread->perf_event_list, owner_entry)
		if (upmc_perf_index_of(event->pmu) >= 0 && is_own_flexible(event))
			upmc_perf_demand_add(&own, event);
	mutex_unlock(&thread->perf_event_mutex);
	*needed = either(*needed, own);
	return true;
}

static bool add_all_threads(struct upmc_perf_demand *needed)
{
	struct task_struct *process, *thread;
	bool complete = true;

	rcu_read_lock();
	for_each_process_thread(process, thread) complete &= add_thread(needed, thread);
	rcu_read_unlock();
	return complete;
}

/*
 * Gives up what no thread needs any more, unless the headroom changes meanwhile. The event that was
 * turned away on this CPU then comes on at once, and those of other CPUs at perf's next rotation.
 */
static void shrink(struct work_struct *work)
{
	int kept = atomic_read(&headroom);
	struct upmc_perf_demand needed = {};

	if (!add_all_threads(&needed))
		return;
	needed.general = min(needed.general, unpack(kept).general);
	needed.fixed &= unpack(kept).fixed;
	if (pack(needed) != kept && atomic_try_cmpxchg(&headroom, &kept, pack(needed)))
		upmc_perf_reschedule(raw_smp_processor_id());
}

void upmc_perf_headroom_init(void)
{
	upmc_later_init(&review, system_highpri_wq, shrink);
}

void upmc_perf_cancel_review(void)
{
	upmc_later_cancel(&review);
}
