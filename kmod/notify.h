/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Tells pollers and netlink listeners what has happened to a set. */
#ifndef UPMC_NOTIFY_H
#define UPMC_NOTIFY_H

#include <linux/irq_work.h>
#include <linux/workqueue.h>

#include <upmc/abi.h>

struct upmc_set;

struct upmc_notify {
	atomic_t losses, collections; /* still to be sent */
	enum upmc_loss loss; /* the last one, which a reset may have cleared from the page since */
	bool announced; /* listeners know of the set */
	bool posted; /* @wakeup has been queued at some time */
	struct irq_work wakeup;
	struct work_struct report;
};

void upmc_notify_init(struct upmc_set *set);
void upmc_notify_announce(struct upmc_set *set);
void upmc_notify_post(struct upmc_set *set, enum upmc_genl_cmd cmd);
void upmc_notify_flush(struct upmc_set *set);

#endif /* UPMC_NOTIFY_H */
