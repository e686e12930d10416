/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Runs a function where a set is. The usual case, a thread's call on its own set, is inline. */
#ifndef UPMC_CALL_H
#define UPMC_CALL_H

#include <linux/smp.h>

#include "set.h"

/* Returns 0 or a negative errno. */
typedef int (*upmc_call_fn)(struct upmc_set *set, void *arg);

int upmc_call_elsewhere(int cpu, struct upmc_set *set, upmc_call_fn fn, void *arg);

/*
 * Calls @fn, stores what it returns in @err, and returns true. But if the set's context is on
 * another CPU, this only stores that one's number in @cpu, and returns false.
 */
static __always_inline bool upmc_try_call(struct upmc_set *set, upmc_call_fn fn, void *arg,
					  int *err, int *cpu)
{
	struct upmc_context *ctx = set->ctx;
	unsigned long flags;
	bool here;

	raw_spin_lock_irqsave(&ctx->lock, flags);
	here = ctx->on_cpu == smp_processor_id() || ctx->on_cpu < 0;
	if (likely(here))
		*err = fn(set, arg);
	else
		*cpu = ctx->on_cpu;
	raw_spin_unlock_irqrestore(&ctx->lock, flags);
	return here;
}

/* Runs @fn under the lock of the set's context, on the CPU where that is loaded, if any. */
static __always_inline int upmc_call(struct upmc_set *set, upmc_call_fn fn, void *arg)
{
	int err = 0, cpu = -1;

	if (likely(upmc_try_call(set, fn, arg, &err, &cpu)))
		return err;
	return upmc_call_elsewhere(cpu, set, fn, arg);
}

#endif /* UPMC_CALL_H */
