/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Work that can be asked for under the scheduler's locks, where no worker can be woken. */
#ifndef UPMC_LATER_H
#define UPMC_LATER_H

#include <linux/irq_work.h>
#include <linux/workqueue.h>

struct upmc_later {
	struct irq_work wakeup;
	struct work_struct work;
	struct workqueue_struct *queue;
};

static inline void upmc_later_wake(struct irq_work *wakeup)
{
	struct upmc_later *later = container_of(wakeup, struct upmc_later, wakeup);

	queue_work(later->queue, &later->work);
}

static inline void upmc_later_init(struct upmc_later *later, struct workqueue_struct *queue,
				   work_func_t fn)
{
	later->queue = queue;
	init_irq_work(&later->wakeup, upmc_later_wake);
	INIT_WORK(&later->work, fn);
}

static inline void upmc_later_queue(struct upmc_later *later)
{
	irq_work_queue(&later->wakeup);
}

static inline void upmc_later_cancel(struct upmc_later *later)
{
	irq_work_sync(&later->wakeup);
	cancel_work_sync(&later->work);
}

#endif /* UPMC_LATER_H */
