// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Tells pollers and netlink listeners what has happened to a set. It happens under scheduler
 * locks, so the wake-up waits for an irq_work and the message for a worker.
 */
#include <linux/poll.h>

#include "core.h"

static void report(struct work_struct *work)
{
	struct upmc_set *set = container_of(work, struct upmc_set, report);

	if (test_and_clear_bit(UPMC_CMD_LOST, &set->news))
		upmc_netlink_set(set, UPMC_CMD_LOST);
	if (test_and_clear_bit(UPMC_CMD_COLLECTED, &set->news))
		upmc_netlink_set(set, UPMC_CMD_COLLECTED);
}

static void wake(struct irq_work *work)
{
	struct upmc_set *set = container_of(work, struct upmc_set, wakeup);

	wake_up_interruptible_poll(&set->waiters, EPOLLIN | EPOLLRDNORM);
	schedule_work(&set->report);
}

void upmc_news_init(struct upmc_set *set)
{
	init_waitqueue_head(&set->waiters);
	init_irq_work(&set->wakeup, wake);
	INIT_WORK(&set->report, report);
}

void upmc_news_post(struct upmc_set *set, enum upmc_genl_cmd cmd)
{
	set_bit(cmd, &set->news);
	set->posted = true;
	irq_work_queue(&set->wakeup);
}

/* The set has left its context, so nothing more is posted. */
void upmc_news_flush(struct upmc_set *set)
{
	if (!set->posted)
		return;
	irq_work_sync(&set->wakeup);
	flush_work(&set->report);
}
