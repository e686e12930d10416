/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * All that the libraries know about an architecture, apart from its inline read. Each architecture
 * has one header here, and generic.h describes what it must define. They are headers so that a
 * program gets only the parts that it uses.
 */
#ifndef UPMC_ARCH_ARCH_H
#define UPMC_ARCH_ARCH_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

#include <upmc/inline.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/macros.h"

#define UPMC_NEEDS_EXTRA_REGISTER \
	"it needs a setting outside the selector, which only perf programs"

/* A raw event, and what the architecture's rules say about it. */
struct upmc_selector {
	const char *name; /* for messages */
	uint64_t config; /* the rules may clear bits that select nothing */
	uint32_t listed_counters; /* those that the model's own table gives for it, or 0 */
	uint32_t counters; /* those that count it correctly, or 0 for all */
	const char *perf_only; /* why the module cannot program it, or NULL */
};

static inline int upmc_fail_unknown_bits(const struct upmc_selector *selector, uint64_t bits)
{
	return upmc_fail(-EINVAL, "\"%s\" sets the bits 0x%llx, which select no event here",
			 selector->name, (unsigned long long)bits);
}

#define UPMC_MAX_COUNTERS 32 /* of one kind */

/* How many counters of each kind, from the first one on. Only Intel numbers fixed ones apart. */
struct upmc_counter_range {
	uint32_t general;
	uint32_t fixed;
};

/* What a user read of a perf event needs to know of its group. */
struct upmc_perf_access {
	const struct upmc_counter_range *readable; /* NULL stands for all counters */
	const _Atomic unsigned int *phase; /* turns even before the group is disabled */
	unsigned int width; /* of the counter, in bits */
};

/* This variable makes the library assume another CPU. It has the form of upmc_arch_cpu_id(). */
#define UPMC_CPUID_VARIABLE "UPMC_CPUID"

#define UPMC_CACHE_CONFIG(cache, op, result)                              \
	(PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_##op << 8 | \
	 PERF_COUNT_HW_CACHE_RESULT_##result << 16)

/* One of perf's portable cache events, as an event that the module can program. */
struct upmc_cache_equivalent {
	uint32_t config;
	uint32_t flags; /* UPMC_EVENT_RAW or 0 */
	uint32_t event;
	const char *name;
};

/* A test defines UPMC_ARCH_GENERIC to run the code for unknown architectures on a known one. */
#if defined(UPMC_ARCH_GENERIC)
#include "arch/generic.h"
#elif defined(__aarch64__) || defined(__arm__)
#include "arch/arm.h"
#elif defined(__x86_64__) || defined(__i386__)
#include "arch/x86.h"
#elif defined(__riscv) && __riscv_xlen == 64
#include "arch/riscv.h"
#else
#include "arch/generic.h"
#endif

#endif /* UPMC_ARCH_ARCH_H */
