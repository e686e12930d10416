// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * PMUSERENR, which perf overwrites whenever it starts the PMU. The register holds the union of
 * what perf, the current thread's sets and the open-cycles mode each want. Interrupts are off
 * throughout, and the return to user mode makes the writes take effect.
 */
#include "arm.h"

struct access {
	u32 wanted[UPMC_NR_GRANTEES];
	bool lent; /* perf's driver is running, and the register holds its wishes alone */
};

static DEFINE_PER_CPU(struct access, accesses);

void upmc_access_set(enum upmc_grantee grantee, u32 bits)
{
	u32 *wanted = this_cpu_ptr(&accesses)->wanted;

	wanted[grantee] = bits;
	pmu_write(pmuserenr,
		  wanted[UPMC_FOR_PERF] | wanted[UPMC_FOR_THREAD] | wanted[UPMC_FOR_ALL]);
}

/* Shows perf the register as it left it. Returns false in an NMI that interrupted such a loan. */
bool upmc_access_lend(void)
{
	struct access *access = this_cpu_ptr(&accesses);

	if (access->lent)
		return false;
	access->lent = true;
	barrier(); /* an NMI from here on leaves the register to perf */
	pmu_write(pmuserenr, access->wanted[UPMC_FOR_PERF]);
	return true;
}

/* Ends the loan: notes what perf wants now, and adds what we do. */
void upmc_access_repair(void)
{
	upmc_access_set(UPMC_FOR_PERF, pmu_read(pmuserenr));
	barrier(); /* and none before here takes our bits for perf's */
	__this_cpu_write(accesses.lent, false);
}
