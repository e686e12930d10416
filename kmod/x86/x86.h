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
 */
struct upmc_x86_needs {
	u16 fixed;
	u8 general;
};

/**
 * struct upmc_x86_vendor - what differs between Intel and AMD
 * @selector_msr: the first general counter's selector
 * @counter_msr: the first general counter, writable in its full width
 * @stride: the distance from one counter's MSRs to the next one's
 * @enable_msr: the global enable, or 0 if the CPU has none
 * @leaks: some events also count into the sibling thread's counter
 * @generic: the selector of each &enum upmc_generic
 * @adapt: fits a copy of this structure to the machine
 * @describe: as in &struct upmc_pmu; bit N of events[0] says that generic event N exists
 * @candidates: stores the counters of a core type that count a raw event correctly, which may be
 *	none. Returns 0 or -ENOMEM, and may sleep.
 * @needs: estimates what a perf event needs. If that is too much, perf has a counter less to use.
 *	If it is too little, perf takes a counter of a set.
 * @lowest: the lowest general counter that perf may give an event on this CPU
 * @name: writes the PMU's name
 */
struct upmc_x86_vendor {
	u32 selector_msr;
	u32 counter_msr;
	u32 stride;
	u32 enable_msr;
	bool leaks;
	u16 generic[UPMC_NR_GENERIC];
	void (*adapt)(struct upmc_x86_vendor *vendor);
	int (*describe)(struct upmc_core_type *type);
	int (*candidates)(const struct upmc_core_type *type, u64 config, u32 *counters);
	struct upmc_x86_needs (*needs)(const struct perf_event *event);
	unsigned int (*lowest)(const struct perf_event *event);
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

/* AMD's FLOPS can rise by more than 15 in a cycle, so perf gives it the next counter as well. */
#define AMD_EVENT_FLOPS 0x03

static inline bool upmc_amd_needs_pair(u64 config)
{
	return (config & AMD64_EVENTSEL_EVENT) == AMD_EVENT_FLOPS &&
	       boot_cpu_data.x86_vendor != X86_VENDOR_INTEL;
}

/* vendor.c */
int upmc_x86_choose_vendor(void);

/* frozen.c */
u32 upmc_x86_find_frozen(const struct upmc_core_type *type);

/* intel.c */
unsigned int upmc_intel_nr_fixed(void);
bool upmc_intel_leaks(u64 config);

/* open_cycles.c */
extern bool upmc_x86_cycles_are_open;

void upmc_x86_open_cycles_init(void);
void upmc_x86_open_cycles_exit(void);
bool upmc_x86_has_open_cycles(void);
int upmc_x86_open_cycles(u32 mode);
void upmc_x86_open_cycles_online(unsigned int cpu);
void upmc_x86_open_cycles_verify(void);
void upmc_x86_open_cycles_repair(void);

#endif /* UPMC_X86_H */
