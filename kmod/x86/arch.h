/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
#ifndef UPMC_ARCH_H
#define UPMC_ARCH_H

/* perf/rdpmc.c changes address space with preemption off. On RT that takes a sleeping lock. */
#ifdef CONFIG_PREEMPT_RT
#error "on x86, upmc does not support CONFIG_PREEMPT_RT"
#endif

#include <linux/timex.h>
#include <linux/types.h>

struct upmc_arch_context {
	struct mm_struct *mm; /* the address space in which the thread was granted RDPMC */
};

/* The clock of the library's "ticks". */
static inline u64 upmc_arch_ticks(void)
{
	return get_cycles();
}

#endif /* UPMC_ARCH_H */
