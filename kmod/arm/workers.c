// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Work that nobody waits for until the module is unloaded. It is bound to no CPU, because a
 * real-time task could keep a CPU's own worker from running for as long as it liked.
 */
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "arm.h"

static struct workqueue_struct *workers;

struct discarded {
	struct work_struct work;
	struct perf_event *event;
};

void upmc_arm_queue_work(struct work_struct *work)
{
	queue_work(workers, work);
}

static void release(struct work_struct *work)
{
	struct discarded *discarded = container_of(work, struct discarded, work);

	perf_event_release_kernel(discarded->event);
	kfree(discarded);
}

/*
 * Stops an event now, and releases it later. Under PREEMPT_RT a release waits for a grace period,
 * which needs a thread to run on every busy CPU.
 */
void upmc_arm_discard_event(struct perf_event *event)
{
	struct discarded *discarded = kmalloc(sizeof(*discarded), GFP_KERNEL);

	if (!discarded) {
		perf_event_release_kernel(event);
		return;
	}
	perf_event_disable(event);
	discarded->event = event;
	INIT_WORK(&discarded->work, release);
	upmc_arm_queue_work(&discarded->work);
}

int upmc_arm_workers_init(void)
{
	workers = alloc_workqueue("upmc", WQ_UNBOUND, 0);
	if (workers)
		return 0;
	pr_err("cannot create a workqueue\n");
	return -ENOMEM;
}

/* Waits for all the work that has been queued. */
void upmc_arm_workers_exit(void)
{
	destroy_workqueue(workers);
}
