/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Runs a function where a set is. The usual case, a thread's call on its own set, is inline. */
#ifndef UPMC_CALL_H
#define UPMC_CALL_H

#include <linux/smp.h>

#include "set.h"

typedef int (*upmc_call_fn)(struct upmc_set *set, void *arg);

int upmc_call_elsewhere(int cpu, struct upmc_set *set, upmc_call_fn fn, void *arg);

/* Returns -1 if it has called @fn, and else the other CPU that the context is on. */
static __always_inline int upmc_try_call(struct upmc_set *set, upmc_call_fn fn, void *arg,
					 int *result)
{
	struct upmc_context *ctx = set->ctx;
	unsigned long flags;
	int cpu;

	raw_spin_lock_irqsave(&ctx->lock, flags);
	cpu = ctx->on_cpu == smp_processor_id() ? -1 : ctx->on_cpu;
	if (likely(cpu < 0))
		*result = fn(set, arg);
	raw_spin_unlock_irqrestore(&ctx->lock, flags);
	return cpu;
}

/* Runs @fn under the lock of the set's context, on the CPU where that is loaded, if any. */
static __always_inline int upmc_call(struct upmc_set *set, upmc_call_fn fn, void *arg)
{
	int result = 0, cpu = upmc_try_call(set, fn, arg, &result);

	return likely(cpu < 0) ? result : upmc_call_elsewhere(cpu, set, fn, arg);
}

#endif /* UPMC_CALL_H */
