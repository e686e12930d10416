/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* All that an architecture's driver sees of the core, and what the core asks of it. */
#ifndef UPMC_DRIVER_H
#define UPMC_DRIVER_H

#include "compat.h"

#include <linux/list.h>
#include <linux/types.h>

#include <upmc/abi.h>

#include "arch.h"
#include "later.h"
#include "topology.h"

#define UPMC_MAX_COUNTERS 32

/* How often a driver tries how perf numbers the counters. Another tool can spoil a try. */
#define UPMC_NUMBERING_ATTEMPTS 5

/* One event of a set, on its hardware counter. */
struct upmc_pmc {
	struct upmc_abi_event event;
	u64 selector;
	u64 raw; /* the register, when last saved */
	u64 offset; /* for the driver: what the register holds on top of @raw */
	u32 candidates; /* the counters that can count the event */
	u32 index;
};

/*
 * The driver's part of a set. It may change only @running, and the selectors, candidates, raw
 * values and offsets.
 */
struct upmc_hw_set {
	struct list_head node; /* in its context's sets */
	bool counting;
	bool running; /* for the driver: whether it has started the counters */
	u32 mask; /* its counters */
	unsigned int nr;
	struct upmc_pmc pmcs[];
};

#define for_each_pmc(pmc, set) for ((pmc) = (set)->pmcs; (pmc) < (set)->pmcs + (set)->nr; (pmc)++)

/* The driver's part of a context, which is a thread or a CPU. It may change only @arch. */
struct upmc_hw_context {
	struct list_head sets;
	u32 counters; /* those that its sets hold, but for the shared ones */
	struct task_struct *task; /* NULL for a CPU */
	unsigned int cpu; /* if there is no task */
	struct upmc_arch_context arch;
};

/**
 * struct upmc_pmu - an architecture's driver
 *
 * @protocol: how user space reads the counters
 * @named: the counters that programs name in their instructions; threads get these first
 * @dedicated: the counters that can count only one event, and are the highest
 * @shared: the counters that are never written or stopped, so that any number of sets can read
 *	them. An event gets one of these first.
 * @origin: the value that a counter starts from
 * @span: a counter of less than 64 bits is moved back to @origin once it is this far past it
 * @refresh_ns: how often that is checked; a counter must not wrap in this time
 * @offline_loses: a CPU set is lost when its CPU goes offline
 *
 * These may sleep. The core runs one at a time, apart from @encode and @is_common. (?) marks an
 * optional one. Here and below, an int is 0 or a negative errno.
 *
 * @init: sets the driver up, or logs why it cannot. Runs before any of the others.
 * @exit: (?) undoes that, after all the others
 * @encode: sets a counter's selector and candidates for an event. May use upmc_refuse().
 * @is_common: (?) says whether a raw event means the same on every core type that has it
 * @info: fills in the name and the driver's flags
 * @attach: (?) prepares a context for a new set, which may be its @first. May use upmc_refuse().
 *	For a thread's context, the caller is that thread, and its switches are hooked already.
 * @detach: (?) undoes that once the context has no sets left
 * @busy: (?) returns the counters that a new set of this context must leave to others
 * @has_own_events: (?) says whether some of those are for the calling thread's flexible events
 * @begin_reserving: (?) comes before each run of @reserve and @unreserve
 * @reserve: (?) keeps perf off a counter on every CPU. EBUSY makes the core try another.
 * @unreserve: (?) lets perf use it again, at the latest when the run ends
 * @end_reserving: (?) ends the run
 * @prepare: (?) clears the reserved counters for a set that is about to be added or reset
 * @open_cycles: (?) switches that mode, as UPMC_IOC_OPEN_CYCLES does
 *
 * These may sleep too, and run under the hotplug lock, on a CPU that is coming online or was so at
 * load time.
 *
 * @online: (?) prepares the CPU, before @describe, or logs why no set can count there
 * @maybe_absent: (?) returns the counters that a CPU which has not been online yet may lack
 *
 * These run on the CPU concerned with interrupts off, and where they get a context or a set, under
 * the context's lock. A loss other than none takes the set off the hardware until it is reset.
 *
 * @describe: describes this CPU, or logs why it cannot be used
 * @power_up: (?) the CPU has come online or out of deep idle, with its PMU reset
 * @power_down: (?) the reverse, with every set already unloaded
 * @enter: (?) readies the PMU for a context's sets; is repeated when one is added, reset or
 *	removed
 * @leave: (?) undoes @enter after the last set is unloaded
 * @load: programs a set's counters with their raw values, and starts them if it is counting.
 *	On a loss it leaves none programmed.
 * @unload: stops them, saves their raw values and, if it can, zeroes them. On a loss it still does
 *	so with those that perf has not taken.
 * @sample: saves their raw values and leaves them as they are
 * @run: starts or stops them, as the set's @counting now says
 */
struct upmc_pmu {
	enum upmc_protocol protocol;
	u32 named;
	u32 dedicated;
	u32 shared;
	u64 origin;
	u64 span;
	u64 refresh_ns;
	bool offline_loses;

	int (*init)(void);
	void (*exit)(void);
	int (*encode)(struct upmc_pmc *pmc, const struct upmc_core_type *type, u32 *refusal);
	bool (*is_common)(u64 config);
	void (*info)(struct upmc_abi_info *info);
	int (*attach)(struct upmc_hw_context *ctx, bool first, u32 *refusal);
	void (*detach)(struct upmc_hw_context *ctx);
	u32 (*busy)(struct upmc_hw_context *ctx);
	bool (*has_own_events)(void);
	void (*begin_reserving)(void);
	int (*reserve)(unsigned int index);
	void (*unreserve)(unsigned int index);
	void (*end_reserving)(void);
	int (*prepare)(void);
	int (*open_cycles)(u32 mode);

	int (*online)(unsigned int cpu);
	u32 (*maybe_absent)(unsigned int cpu);

	int (*describe)(struct upmc_core_type *type);
	void (*power_up)(void);
	void (*power_down)(void);
	void (*enter)(struct upmc_hw_context *ctx);
	void (*leave)(struct upmc_hw_context *ctx);
	enum upmc_loss (*load)(struct upmc_hw_set *set);
	enum upmc_loss (*unload)(struct upmc_hw_set *set);
	enum upmc_loss (*sample)(struct upmc_hw_set *set);
	enum upmc_loss (*run)(struct upmc_hw_set *set);
};

extern const struct upmc_pmu upmc_pmu;

/*
 * Stores in @refusal why a request is turned down, and returns the negative errno for that cause.
 */
int upmc_refuse(u32 *refusal, enum upmc_refusal cause);

/*
 * For &upmc_pmu.load and &upmc_pmu.run. The first takes out of an event's total what its shared
 * counter has counted for others. The second keeps the thread from reading a set inline, for as
 * long as the registers do not hold its raw values.
 */
void upmc_set_skip(struct upmc_hw_set *set, struct upmc_pmc *pmc, u64 count);
void upmc_set_hide(struct upmc_hw_set *set, bool hidden);

/*
 * Only for &upmc_pmu.open_cycles: keeps sets and perf off one counter, on every CPU. The driver
 * begins and ends the run of reserving itself.
 */
int upmc_counters_claim(unsigned int index);
void upmc_counters_unclaim(unsigned int index);

/* Only for &upmc_pmu.open_cycles: whether any CPU set exists. */
bool upmc_has_cpu_sets(void);

/* Switches open cycles off, from a worker of the driver's. This takes the core's lock. */
void upmc_end_open_cycles(void);

/* With interrupts off: whether this CPU is online, as far as the module has been told. */
bool upmc_cpu_is_up(void);

/* With preemption off: unloads the CPU sets of this CPU for a moment, and loads them again. */
void upmc_cpu_unload_sets(void);
void upmc_cpu_load_sets(void);

/* With interrupts off: samples the sets that are on this CPU, and so loses any that is unsound. */
void upmc_cpu_check_sets(void);

/* With interrupts off: has an online CPU check its sets soon, and does not wait for it. */
void upmc_cpu_kick(unsigned int nr);

/* With interrupts off: loses the sets of the thread that runs on this CPU, if it has any. */
void upmc_cpu_lose_thread(enum upmc_loss loss);

/* A probe for one of the kernel's tracepoints. An entry without a name ends an array of these. */
struct upmc_trace {
	const char *name;
	void *probe;
	struct tracepoint *tracepoint; /* while the probe is attached */
};

/* These may sleep. The module works without a probe that cannot be attached, and logs that. */
void upmc_trace_attach(struct upmc_trace *traces);
void upmc_trace_detach(struct upmc_trace *traces);

#endif /* UPMC_DRIVER_H */
