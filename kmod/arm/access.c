// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * PMUSERENR, which perf overwrites whenever it starts the PMU. The register holds the union of
 * perf's bits and ours. Ours are those that the current thread's sets need, or else those of the
 * open-cycles mode. Interrupts are off throughout, and the return to user mode makes the writes
 * take effect.
 */
#include "arm.h"

struct access {
	u32 wanted[UPMC_NR_GRANTEES];
	bool suspended; /* while perf's driver or KVM has the register to itself */
};

static DEFINE_PER_CPU(struct access, accesses);

/*
 * A thread with sets does not get the bits of the open-cycles mode. It can read PMCCNTR anyway, and
 * should not get to write the counters of its sets.
 */
static u32 our_bits(const struct access *access)
{
	return access->wanted[UPMC_FOR_THREAD] ?: access->wanted[UPMC_FOR_ALL];
}

static void write_union(const struct access *access)
{
	pmu_write(pmuserenr, access->wanted[UPMC_FOR_PERF] | our_bits(access));
}

/* Another tool may have cleared our bits. Those that it has set stay, for its own readers' sake. */
void upmc_access_repair(void)
{
	const struct access *access = this_cpu_ptr(&accesses);
	u32 ours = our_bits(access);

	if (ours && !access->suspended)
		pmu_write(pmuserenr, (pmu_read(pmuserenr) & ~PMUSERENR_UEN) | ours);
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
	/* Orders the flag before the write, so that an NMI does not add our bits again. */
	barrier();
	pmu_write(pmuserenr, access->wanted[UPMC_FOR_PERF]);
	return true;
}

/* Notes the bits that perf wants now, and adds ours again. */
void upmc_access_resume(void)
{
	struct access *access = this_cpu_ptr(&accesses);

	/* Without UEN, PMUv3p9 grants reads as its predecessors do. */
	access->wanted[UPMC_FOR_PERF] = pmu_read(pmuserenr) & ~PMUSERENR_UEN;
	/*
	 * Orders the read before the flag, or an NMI could add our bits for us to read as perf's.
	 */
	barrier();
	access->suspended = false;
	/*
	 * Orders the flag before the write, so that a later NMI puts back the bits that it clears.
	 */
	barrier();
	write_union(access);
}
