/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Which general counters can count an Intel event. The tests run this in user space too. */
#ifndef UPMC_X86_CONSTRAINTS_H
#define UPMC_X86_CONSTRAINTS_H

#include <linux/types.h>

#ifndef __KERNEL__
#include <stdbool.h>
#endif

/* The designs of core that differ in this. */
enum upmc_intel_core {
	UPMC_INTEL_UNKNOWN,
	UPMC_INTEL_SANDY_BRIDGE,
	UPMC_INTEL_IVY_BRIDGE,
	UPMC_INTEL_HASWELL,
	UPMC_INTEL_BROADWELL,
	UPMC_INTEL_SKYLAKE,
	UPMC_INTEL_SUNNY_COVE,
	UPMC_INTEL_GOLDEN_COVE,
	UPMC_INTEL_LION_COVE,
	UPMC_INTEL_PANTHER_COVE,
	UPMC_INTEL_ATOM,
};

/* @small is for the small cores of a hybrid CPU. */
enum upmc_intel_core upmc_intel_core_of(unsigned int family, unsigned int model, bool small);

/* Returns a mask, which may name counters that the core lacks. */
__u8 upmc_intel_counters_for(enum upmc_intel_core core, __u64 config, bool precise);

#endif /* UPMC_X86_CONSTRAINTS_H */
