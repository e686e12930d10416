/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What the module expects of each CPU's PMU, and what has been done to it behind its back. */
#ifndef UPMC_X86_WATCH_H
#define UPMC_X86_WATCH_H

#include <linux/irq_work.h>

#include "x86.h"

/* All but @spoilt is written only by its own CPU, with interrupts off. */
struct upmc_x86_watch {
	u32 loaded; /* the counters that sets are on */
	u32 running; /* those of them that count */
	atomic_t spoilt; /* those that have miscounted, although their registers do not show it */
	bool paused; /* perf has closed the global enable, and will open it again */
	struct irq_work check;
};

DECLARE_PER_CPU(struct upmc_x86_watch, upmc_x86_watches);

void upmc_x86_watch_init(void);
void upmc_x86_watch_exit(void);
void upmc_x86_mend_enable(struct upmc_x86_watch *watch, u64 wanted, u64 open);

/*
 * Notes the running counters that the global enable has stopped, and opens it for those in
 * @starting. Perf opens it only when it next changes its events, which may be never.
 */
static inline void upmc_x86_check_enable(struct upmc_x86_watch *watch, u64 starting)
{
	u64 needed = watch->running | starting;
	u64 open;

	if (!needed || watch->paused || !upmc_x86_vendor.enable_msr)
		return;
	open = upmc_rdmsr(upmc_x86_vendor.enable_msr);
	if (unlikely(needed & ~open))
		upmc_x86_mend_enable(watch, starting, open);
}

#endif /* UPMC_X86_WATCH_H */
