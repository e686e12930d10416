/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What the files of the x86 driver share. */
#ifndef UPMC_X86_H
#define UPMC_X86_H

#include "driver.h"

#include <asm/msr.h>
#include <asm/perf_event.h>

/* The selector's fields that a raw event may set on both vendors' CPUs. */
#define SELECTOR_CONFIG                                                                           \
	(ARCH_PERFMON_EVENTSEL_EVENT | ARCH_PERFMON_EVENTSEL_UMASK | ARCH_PERFMON_EVENTSEL_EDGE | \
	 ARCH_PERFMON_EVENTSEL_INV | ARCH_PERFMON_EVENTSEL_CMASK)

#define ANY_COUNTER U32_MAX

/* Only this many counters have their MSRs at the same addresses on all of a vendor's CPUs. */
#define MAX_COUNTERS 8U

/**
 * struct upmc_x86_needs - where perf will put one of its events
 * @fixed: the mask of a fixed counter that it uses if that is free, or 0
 * @general: how many general counters it uses otherwise
 * @lowest: the lowest of those that it may be given
 */
struct upmc_x86_needs {
	u16 fixed;
	u8 general;
	u8 lowest;
};

/**
 * struct upmc_x86_vendor - what differs between Intel and AMD
 * @selector_msr: the first general counter's selector
 * @counter_msr: the first general counter, writable in its full width
 * @stride: the distance from one counter's MSRs to the next one's
 * @generic: the selector of each &enum upmc_generic
 * @describe: as in &struct upmc_pmu; bit N of events[0] says that generic event N exists
 * @candidates: stores the counters that count a raw event correctly, which may be none. Returns 0
 *	or -ENOMEM, and may sleep.
 * @needs: estimates what a perf event needs. If that is too much, perf has a counter less to use.
 *	If it is too little, perf takes a counter of a set.
 * @name: writes the PMU's name
 */
struct upmc_x86_vendor {
	u32 selector_msr;
	u32 counter_msr;
	u32 stride;
	u16 generic[UPMC_NR_GENERIC];
	int (*describe)(struct upmc_core_type *type);
	int (*candidates)(u64 config, u32 *counters);
	struct upmc_x86_needs (*needs)(const struct perf_event *event);
	void (*name)(char *name, size_t size);
};

extern const struct upmc_x86_vendor upmc_amd, upmc_intel;
extern struct upmc_x86_vendor upmc_x86_vendor; /* a copy of one of those */

static inline u32 selector_msr(unsigned int index)
{
	return upmc_x86_vendor.selector_msr + index * upmc_x86_vendor.stride;
}

static inline u32 counter_msr(unsigned int index)
{
	return upmc_x86_vendor.counter_msr + index * upmc_x86_vendor.stride;
}

/* vendor.c */
int upmc_x86_choose_vendor(void);

/* frozen.c */
u32 upmc_x86_find_frozen(u32 counters);

/* amd.c */
bool upmc_amd_needs_pair(u64 config);

#endif /* UPMC_X86_H */
