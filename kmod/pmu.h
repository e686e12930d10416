/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What the core asks of an architecture's driver. */
#ifndef UPMC_PMU_H
#define UPMC_PMU_H

#include <linux/types.h>

#include <upmc/abi.h>

#include "topology.h"

struct upmc_context;
struct upmc_counter;
struct upmc_set;

/**
 * struct upmc_pmu - an architecture's driver
 *
 * @protocol: how user space reads the counters
 * @origin: the value that a counter starts from
 * @span: a counter that is not wide is moved back to @origin once it is this far past it
 * @refresh_ns: how often that is checked; a counter must not wrap in this time
 * @offline_loses: CPU sets do not survive their CPU going offline
 *
 * These may sleep, and all but the first three run under upmc_lock. (?) marks an optional one.
 *
 * @init: takes the driver up, or logs why not. Runs before any of the others.
 * @exit: (?) takes it down, after all the others
 * @encode: sets a counter's selector and candidates for an event. Returns as @attach does.
 * @info: fills in the name and the driver's flags
 * @attach: (?) prepares a context for a new set, its first if it has no users. Returns 0, a
 *	negative errno or an &enum upmc_refusal. For a thread, the caller is that thread, hooked.
 * @detach: (?) undoes that once the context has no users left
 * @recover: (?) repairs what @attach made, before a lost set is reset
 * @busy: (?) returns the counters that a new set of this context must leave to others
 * @reserve: (?) takes a counter from perf on every CPU. EBUSY makes the core try another.
 * @unreserve: (?) gives it back
 * @open_cycles: (?) switches that mode
 *
 * These run on the CPU concerned with interrupts off, and where they get a context or a set, under
 * the context's lock. A loss other than none takes the set off the hardware until it is reset.
 *
 * @describe: describes this CPU, or logs why it cannot be used
 * @power_up: (?) the CPU has come online or out of deep idle, with its PMU reset
 * @power_down: (?) the reverse, with every set already unloaded
 * @enter: readies the PMU for a context's sets; is repeated when one is added or reset
 * @leave: (?) undoes @enter, failed or not, after the last set is unloaded
 * @load: programs a set's counters with their raw values, and starts them if it is counting.
 *	On a loss it leaves none programmed.
 * @unload: stops them, saves their raw values and wipes them. On a loss it still wipes those that
 *	are its own.
 * @sample: saves their raw values and leaves them as they are
 * @run: starts or stops them, as upmc_set_counting() now says
 */
struct upmc_pmu {
	enum upmc_protocol protocol;
	u64 origin;
	u64 span;
	u64 refresh_ns;
	bool offline_loses;

	int (*init)(void);
	void (*exit)(void);
	int (*encode)(struct upmc_counter *counter, const struct upmc_core_type *type);
	void (*info)(struct upmc_abi_info *info);
	int (*attach)(struct upmc_context *ctx);
	void (*detach)(struct upmc_context *ctx);
	int (*recover)(struct upmc_context *ctx);
	u32 (*busy)(struct upmc_context *ctx);
	int (*reserve)(unsigned int index);
	void (*unreserve)(unsigned int index);
	int (*open_cycles)(bool on);

	int (*describe)(struct upmc_core_type *type);
	void (*power_up)(void);
	void (*power_down)(void);
	enum upmc_loss (*enter)(struct upmc_context *ctx);
	void (*leave)(struct upmc_context *ctx);
	enum upmc_loss (*load)(struct upmc_set *set);
	enum upmc_loss (*unload)(struct upmc_set *set);
	enum upmc_loss (*sample)(struct upmc_set *set);
	enum upmc_loss (*run)(struct upmc_set *set);
};

extern const struct upmc_pmu upmc_pmu;

#endif /* UPMC_PMU_H */
