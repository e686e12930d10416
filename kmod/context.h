/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * A set belongs to a context, which is a thread or a CPU. While the context is on a CPU, each of
 * its sets that is not lost is on that CPU's counters. An event's total is its base, in the set's
 * page, plus its counter.
 *
 * Locks nest as: upmc_set::mutex, upmc_lock, perf's mutexes, the mmap lock, the scheduler's and
 * perf's spinlocks, upmc_context::lock.
 */
#ifndef UPMC_CONTEXT_H
#define UPMC_CONTEXT_H

#include "driver.h"

#include <linux/spinlock.h>

struct upmc_later;
struct upmc_set;

struct upmc_context {
	/* Guards @on_cpu, @hw.sets, and in each set the state, the raw values and the page. */
	raw_spinlock_t lock;
	int on_cpu; /* where it is loaded, or -1 */
	unsigned int users; /* the number of its sets; upmc_lock guards it and @hw.counters */
	struct perf_event *hook; /* a thread's; it holds the reference to @hw.task */
	struct perf_event *exec_hook; /* only where perf cannot remove @hook at exec */
	bool has_execed; /* set by @exec_hook, with interrupts off */
	/* The hook queues this work, and forgets it, when the thread next leaves its CPU. */
	struct upmc_later *at_switch;
	struct list_head spare_node; /* while a thread's context has no set */
	struct upmc_abi_page *spare_page; /* of a closed set; only the thread itself uses it */
	struct upmc_hw_context hw;
};

void upmc_context_init(struct upmc_context *ctx);
void upmc_context_load(struct upmc_context *ctx);
void upmc_context_unload(struct upmc_context *ctx);
void upmc_context_lose(struct upmc_context *ctx, enum upmc_loss loss);
void upmc_context_refresh(struct upmc_context *ctx);
int upmc_context_add(struct upmc_set *set, void *unused);
int upmc_context_remove(struct upmc_set *set, void *unused);
int upmc_context_zero(struct upmc_set *set);
void upmc_context_sample(struct upmc_set *set);
void upmc_context_lose_loaded(struct upmc_set *set, enum upmc_loss loss);
void upmc_context_end_collection(struct upmc_set *set, enum upmc_state state);
void upmc_context_time_collection(struct upmc_set *set);
void upmc_context_end_overdue(struct upmc_context *ctx);

#endif /* UPMC_CONTEXT_H */
