// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Tells pollers and netlink listeners what has happened to a set. A set is lost, or its
 * collection ends, under scheduler locks. So an irq_work wakes the pollers, and a worker sends the
 * message. Closing the set waits for that worker, which is therefore bound to no CPU.
 */
#include <linux/poll.h>

#include "netlink.h"
#include "notify.h"

/* Several losses or collections may have come since the worker last ran. Each gets a message. */
static void send_pending(struct upmc_set *set, atomic_t *pending, enum upmc_genl_cmd cmd)
{
	int nr;

	for (nr = atomic_xchg(pending, 0); nr; nr--) {
		upmc_netlink_set(set, cmd);
		cond_resched();
	}
}

static void report(struct work_struct *work)
{
	struct upmc_set *set = container_of(work, struct upmc_set, notify.report);

	send_pending(set, &set->notify.losses, UPMC_CMD_LOST);
	send_pending(set, &set->notify.collections, UPMC_CMD_COLLECTED);
}

static void wake(struct irq_work *work)
{
	struct upmc_set *set = container_of(work, struct upmc_set, notify.wakeup);

	wake_up_interruptible_poll(&set->waiters, EPOLLIN | EPOLLRDNORM);
	if (atomic_read(&set->notify.losses) || atomic_read(&set->notify.collections))
		queue_work(system_dfl_wq, &set->notify.report);
}

void upmc_notify_init(struct upmc_set *set)
{
	init_waitqueue_head(&set->waiters);
	init_irq_work(&set->notify.wakeup, wake);
	INIT_WORK(&set->notify.report, report);
}

/* Listeners hear nothing of a set before this, and so nothing of one that is refused. */
void upmc_notify_announce(struct upmc_set *set)
{
	upmc_netlink_set(set, UPMC_CMD_OPENED);
	WRITE_ONCE(set->notify.announced, true);
}

/* Under the context's lock. */
void upmc_notify_post(struct upmc_set *set, enum upmc_genl_cmd cmd)
{
	struct upmc_notify *notify = &set->notify;

	/* Without a listener, no worker disturbs the CPU that is being measured. */
	if (READ_ONCE(notify->announced) && upmc_netlink_has_listeners()) {
		atomic_t *pending = &notify->collections;

		if (cmd == UPMC_CMD_LOST) {
			WRITE_ONCE(notify->loss, set->page->loss);
			pending = &notify->losses;
		}
		/* Orders @loss before the count. Pairs with the exchange in send_pending(). */
		atomic_inc_return_release(pending);
	}
	notify->posted = true;
	irq_work_queue(&notify->wakeup);
}

/* The set has left its context, so nothing more is posted. */
void upmc_notify_flush(struct upmc_set *set)
{
	if (!set->notify.posted)
		return;
	irq_work_sync(&set->notify.wakeup);
	flush_work(&set->notify.report);
}
