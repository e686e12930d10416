// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * PMUSERENR, which perf overwrites whenever it starts the PMU. The register holds the union of
 * what perf wants and what the current thread's sets or else the open-cycles mode do. Interrupts are
 * off throughout, and the return to user mode makes the writes take effect.
 */
#include "arm.h"

struct access {
	u32 wanted[UPMC_NR_GRANTEES];
	bool suspended; /* while perf's driver or KVM has the register to itself */
};

static DEFINE_PER_CPU(struct access, accesses);

static void write_union(const struct access *access)
{
	const u32 *wanted = access->wanted;

	/* A thread's own grant includes PMCCNTR, and keeps it from writing what its sets count on. */
	pmu_write(pmuserenr,
		  wanted[UPMC_FOR_PERF] | (wanted[UPMC_FOR_THREAD] ?: wanted[UPMC_FOR_ALL]));
}

void upmc_access_set(enum upmc_grantee grantee, u32 bits)
{
	struct access *access = this_cpu_ptr(&accesses);

	access->wanted[grantee] = bits;
	if (!access->suspended)
		write_union(access);
}

/* Puts the register back as perf left it. Returns false if that has been done already. */
bool upmc_access_suspend(void)
{
	struct access *access = this_cpu_ptr(&accesses);

	if (access->suspended)
		return false;
	access->suspended = true;
	barrier(); /* an NMI from here on leaves the register to perf */
	pmu_write(pmuserenr, access->wanted[UPMC_FOR_PERF]);
	return true;
}

/* Notes the bits that perf wants now, and adds ours again. */
void upmc_access_resume(void)
{
	struct access *access = this_cpu_ptr(&accesses);

	/* Without UEN, PMUv3p9 grants reads as its predecessors do. */
	access->wanted[UPMC_FOR_PERF] = pmu_read(pmuserenr) & ~PMUSERENR_UEN;
	barrier(); /* an NMI before here does not mistake our bits for perf's */
	access->suspended = false;
	barrier(); /* and one after here puts back the bits that it clears */
	write_union(access);
}
