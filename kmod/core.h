/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * The module's objects.
 *
 * A set belongs to a context, which is a thread or a CPU. While the context is on a CPU, each of
 * its sets that is not lost is on that CPU's counters. An event's total is its base, in the set's
 * page, plus its counter.
 *
 * Locks nest as: upmc_set::mutex, upmc_lock, perf's mutexes, the mmap lock, the scheduler's and
 * perf's spinlocks, upmc_context::lock.
 */
#ifndef UPMC_CORE_H
#define UPMC_CORE_H

#include "compat.h"

#include <linux/irq_work.h>
#include <linux/mutex.h>
#include <linux/spinlock.h>
#include <linux/wait.h>
#include <linux/workqueue.h>
#include <linux/xarray.h>

#include "arch.h"
#include "pmu.h"

#define UPMC_MAX_COUNTERS 32

struct upmc_context {
	/* Guards the next two, and in each set the state, the raw values and the page. */
	raw_spinlock_t lock;
	int on_cpu; /* where it is loaded, or -1 */
	struct list_head sets;

	/* Under upmc_lock. */
	unsigned int users;
	u32 counters; /* those that its sets hold */

	struct task_struct *task; /* NULL for a CPU; the hook holds the reference */
	struct perf_event *hook;
	unsigned int cpu; /* if there is no task */
	struct upmc_arch_context arch;
};

struct upmc_counter {
	struct upmc_abi_event event;
	u64 selector;
	u64 raw; /* the register, when last saved */
	u32 candidates; /* the counters that can count the event */
	u32 index;
};

struct upmc_collection {
	struct hrtimer timer;
	struct upmc_budget *budget;
	unsigned int cost; /* what it has drawn from the budget */
	bool overdue; /* the timer fired on another CPU than the set's */
	u64 begin_ns, begin_ticks;
	u64 elapsed_ns, elapsed_ticks;
};

struct upmc_news {
	atomic_t losses, collections; /* still to be sent */
	enum upmc_loss loss; /* the last one, which a reset may have cleared from the page since */
	bool announced; /* listeners know of the set */
	bool posted; /* there has been news */
	struct irq_work wakeup;
	struct work_struct report;
};

struct upmc_set {
	struct list_head node; /* in ctx->sets */
	struct upmc_context *ctx;
	struct upmc_abi_page *page;
	enum upmc_state state;
	u32 core_types; /* where its events mean what was asked for */
	u32 mask; /* its counters */
	u32 narrow; /* those of them that could wrap */

	struct mutex mutex; /* serialises its ioctls, and guards the next field */
	bool released;
	struct upmc_collection collection;

	struct upmc_news news;
	wait_queue_head_t waiters;

	u32 id;
	pid_t pid, tid;
	int cpu; /* -1 for a thread */
	kuid_t uid;
	char comm[TASK_COMM_LEN];

	unsigned int nr;
	struct upmc_counter counters[];
};

#define for_each_counter(counter, set) \
	for ((counter) = (set)->counters; (counter) < (set)->counters + (set)->nr; (counter)++)

/* But for the context's lock and the kick, only the CPU itself touches this. */
struct upmc_cpu {
	struct upmc_context ctx; /* its CPU sets */
	struct upmc_context *thread; /* the current thread's, if it has one */
	u32 core_type; /* as a mask; 0 for a type that came online after the module */
	bool up; /* between our hotplug callbacks */
	bool refreshing; /* the timer is armed */
	struct hrtimer refresh;
	atomic_t kicked;
	call_single_data_t kick;
};

DECLARE_PER_CPU(struct upmc_cpu, upmc_cpus);

/* Guards upmc_sets, the allocation of counters, and the making and unmaking of contexts. */
extern struct mutex upmc_lock;
extern struct xarray upmc_sets;
/* Constant once the module is loaded. */
extern struct upmc_topology upmc_topology;

static inline bool upmc_set_counting(const struct upmc_set *set)
{
	return set->state == UPMC_STATE_RUNNING || set->state == UPMC_STATE_COLLECTING;
}

static inline bool upmc_set_loaded(const struct upmc_set *set)
{
	return set->ctx->on_cpu >= 0 && !set->page->loss;
}

/* collect.c */
void upmc_collect_init(struct upmc_set *set);
void upmc_collect_free(struct upmc_set *set);
int upmc_collect_begin(struct upmc_set *set, u64 usec);
void upmc_collect_end(struct upmc_set *set, enum upmc_state state);
void upmc_collect_sample(struct upmc_set *set);
void upmc_collect_overdue(struct upmc_context *ctx);

/* context.c */
void upmc_context_init(struct upmc_context *ctx);
void upmc_context_load(struct upmc_context *ctx);
void upmc_context_unload(struct upmc_context *ctx);
void upmc_context_lose(struct upmc_context *ctx, enum upmc_loss loss);
void upmc_context_refresh(struct upmc_context *ctx);
int upmc_context_add(struct upmc_set *set, void *unused);
int upmc_context_remove(struct upmc_set *set, void *unused);
int upmc_context_zero(struct upmc_set *set);
void upmc_context_sample(struct upmc_set *set);
void upmc_context_evict(struct upmc_set *set, enum upmc_loss loss);

static inline void upmc_context_run(struct upmc_set *set, enum upmc_state state)
{
	enum upmc_loss loss;

	WRITE_ONCE(set->state, state);
	if (!upmc_set_loaded(set))
		return;
	loss = upmc_pmu.run(set);
	if (unlikely(loss))
		upmc_context_evict(set, loss);
}

/* counters.c */
enum upmc_refusal upmc_counters_assign(struct upmc_set *set, u32 *nr_free);
void upmc_counters_return(struct upmc_set *set);
int upmc_counters_claim(unsigned int index);
void upmc_counters_unclaim(unsigned int index);
void upmc_counters_info(struct upmc_abi_info *info);

/* cpu.c */
int upmc_cpus_init(void);
void upmc_cpus_exit(void);
void upmc_cpu_arm_refresh(struct upmc_cpu *cpu);
void upmc_cpu_kick(unsigned int nr);

/* create.c */
int upmc_set_create(struct upmc_set **slot, struct upmc_abi_create *request);
void upmc_set_release(struct upmc_set *set);
void upmc_set_free(struct upmc_set *set);

/* device.c */
int upmc_device_init(void);
void upmc_device_exit(void);

/* hook.c */
extern struct pmu upmc_hook_pmu;
int upmc_hook_init(void);
void upmc_hook_exit(void);
int upmc_hook_attach(struct upmc_context *ctx);
void upmc_hook_detach(struct upmc_context *ctx);

/* main.c */
int upmc_open_cycles(bool on);

/* netlink.c */
int upmc_netlink_init(void);
void upmc_netlink_exit(void);
bool upmc_netlink_has_listeners(void);
void upmc_netlink_set(const struct upmc_set *set, enum upmc_genl_cmd cmd);
void upmc_netlink_cpu(unsigned int cpu, enum upmc_genl_cmd cmd);

/* news.c */
void upmc_news_init(struct upmc_set *set);
void upmc_news_announce(struct upmc_set *set);
void upmc_news_post(struct upmc_set *set, enum upmc_genl_cmd cmd);
void upmc_news_flush(struct upmc_set *set);

/* set.c */
int upmc_set_start(struct upmc_set *set);
int upmc_set_stop(struct upmc_set *set);
int upmc_set_recover(struct upmc_set *set);
int upmc_set_reset(struct upmc_set *set);
void upmc_set_read(struct upmc_set *set, struct upmc_abi_read *result);

#endif /* UPMC_CORE_H */
