/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What the files of the x86 driver share. */
#ifndef UPMC_X86_H
#define UPMC_X86_H

#include "core.h"

#include <asm/msr.h>
#include <asm/perf_event.h>

/* The selector's fields that a raw event may set on both vendors' CPUs. */
#define SELECTOR_CONFIG                                                                           \
	(ARCH_PERFMON_EVENTSEL_EVENT | ARCH_PERFMON_EVENTSEL_UMASK | ARCH_PERFMON_EVENTSEL_EDGE | \
	 ARCH_PERFMON_EVENTSEL_INV | ARCH_PERFMON_EVENTSEL_CMASK)

#define ANY_COUNTER INT_MAX

/**
 * struct upmc_x86_vendor - what differs between Intel and AMD
 * @selector_msr: the first general counter's selector
 * @counter_msr: the first general counter, writable in its full width
 * @stride: the distance from one counter's MSRs to the next one's
 * @generic: the selector of each &enum upmc_generic
 * @describe: as in &struct upmc_pmu; bit N of events[0] says that generic event N exists
 * @candidates: returns the counters that count a raw event correctly, or -ENOMEM. May sleep.
 * @name: writes the PMU's name
 */
struct upmc_x86_vendor {
	u32 selector_msr;
	u32 counter_msr;
	u32 stride;
	u16 generic[UPMC_NR_GENERIC];
	int (*describe)(struct upmc_core_type *type);
	int (*candidates)(u64 config);
	void (*name)(char *name, size_t size);
};

extern const struct upmc_x86_vendor upmc_amd, upmc_intel;

/* amd.c */
bool upmc_amd_takes_pair(u64 config);

/* perf.c */
int upmc_x86_perf_init(void);
int upmc_x86_attach(struct upmc_context *ctx);
void upmc_x86_detach(struct upmc_context *ctx);
int upmc_x86_recover(struct upmc_context *ctx);
u32 upmc_x86_busy(struct upmc_context *ctx);
enum upmc_loss upmc_x86_enter(struct upmc_context *ctx);
int upmc_x86_check_selector(u64 config);

#endif /* UPMC_X86_H */
