// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * PMUSERENR, which perf overwrites whenever it starts the PMU. The register holds the union of
 * what perf, the current thread's sets and the open-cycles mode each want. Interrupts are off
 * throughout, and the return to user mode makes the writes take effect.
 */
#include "arm.h"

struct access {
	u32 wanted[UPMC_NR_GRANTEES];
	bool lent; /* to perf's driver or to KVM, and the register is theirs alone */
};

static DEFINE_PER_CPU(struct access, accesses);

static void write_union(const struct access *access)
{
	const u32 *wanted = access->wanted;

	pmu_write(pmuserenr,
		  wanted[UPMC_FOR_PERF] | wanted[UPMC_FOR_THREAD] | wanted[UPMC_FOR_ALL]);
}

void upmc_access_set(enum upmc_grantee grantee, u32 bits)
{
	struct access *access = this_cpu_ptr(&accesses);

	access->wanted[grantee] = bits;
	if (!access->lent)
		write_union(access);
}

/* Puts the register back as perf left it. Returns false if it is on loan already. */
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
	struct access *access = this_cpu_ptr(&accesses);

	access->wanted[UPMC_FOR_PERF] = pmu_read(pmuserenr);
	write_union(access);
	barrier(); /* and none before here takes our bits for perf's */
	access->lent = false;
}
