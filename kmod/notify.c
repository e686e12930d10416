// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Tells pollers and netlink listeners what has happened to a set. It happens under scheduler
 * locks, so the wake-up waits for an irq_work and the message for a worker.
 */
#include <linux/poll.h>

#include "netlink.h"
#include "notify.h"

/* The worker may be several events behind, and each of them gets its message. */
static void send_pending(struct upmc_set *set, atomic_t *pending, enum upmc_genl_cmd cmd)
{
	int nr = atomic_xchg(pending, 0);

	while (nr--) {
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
		schedule_work(&set->notify.report);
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
		if (cmd == UPMC_CMD_LOST)
			WRITE_ONCE(notify->loss, set->page->loss);
		/* Orders the cause before the count, and pairs with the worker's exchange. */
		atomic_inc_return_release(cmd == UPMC_CMD_LOST ? &notify->losses :
								 &notify->collections);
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
