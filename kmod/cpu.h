/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Each CPU's state. */
#ifndef UPMC_CPU_H
#define UPMC_CPU_H

#include "context.h"

#include <linux/percpu.h>
#include <linux/smp.h>

/* Other CPUs use only @ctx, under its lock, @core_type, @seen, @up, @kicked and @kick. */
struct upmc_cpu {
	struct upmc_context ctx; /* its CPU sets */
	struct upmc_context *thread; /* the current thread's, if it has one */
	u32 core_type; /* as a mask; 0 if no set can count here */
	bool seen; /* it has been online since the module was loaded */
	bool up; /* between our hotplug callbacks */
	bool refreshing; /* @refresh is armed */
	struct hrtimer refresh; /* keeps the counters of loaded sets from wrapping */
	atomic_t kicked; /* @kick has been sent, and has not begun to run */
	call_single_data_t kick;
};

DECLARE_PER_CPU(struct upmc_cpu, upmc_cpus);

void upmc_cpu_for_contexts(void (*fn)(struct upmc_context *ctx));
void upmc_cpu_arm_refresh(struct upmc_cpu *cpu);

#endif /* UPMC_CPU_H */
