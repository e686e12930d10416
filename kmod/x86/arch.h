/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
#ifndef UPMC_ARCH_H
#define UPMC_ARCH_H

#include <linux/types.h>

#include "topology.h"

struct upmc_arch_context {
	/*
	 * A thread has one guard for each of perf's core PMUs, and a CPU has one in all. A CPU's
	 * changes under both upmc_lock and the context's lock.
	 */
	struct perf_event *guards[UPMC_MAX_CORE_TYPES];
	struct mm_struct *mm; /* a thread's, which it has been granted RDPMC in */
	u32 taken; /* perf's counters when the context last entered a CPU */
};

#endif /* UPMC_ARCH_H */
