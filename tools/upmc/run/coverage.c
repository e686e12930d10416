// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <sys/param.h>

#include "run/coverage.h"
#include "run/quantities.h"

enum {
	CPU_NS,
	FAULTS,
	NR_WITNESSES
};

/* An exec takes up to this many page faults in the kernel, and a program's start takes more. */
#define EXEC_FAULTS 20
/* No exit takes this long without much else to show for it, even on a machine that stalls. */
#define LONG_NS 50e6

struct upmc_set *coverage_open(void)
{
	struct upmc_set *set;

	open_for_commands(&set, "task-clock,page-faults:u");
	return set;
}

/*
 * The two accounts never quite agree. Perf misses the page faults that the kernel takes, and the
 * end of each exit. That is time in the kernel, and freeing memory takes less than getting it did.
 */
static bool agree(const uint64_t *counted, const struct ending *ending)
{
	double counted_ns = (double)counted[CPU_NS];
	double missed_ns = (double)ending->cpu_ns - counted_ns;
	double exits_ns = MIN(counted_ns, 2 * (double)ending->kernel_ns);

	/* No program can start without a page fault. */
	if (!counted[FAULTS])
		return false;
	if (missed_ns > exits_ns + counted_ns / 20 + LONG_NS)
		return false;
	if (ending->faults <= counted[FAULTS] + counted[FAULTS] / 4 + EXEC_FAULTS)
		return true;
	return missed_ns <= counted_ns * 2 / 3;
}

bool coverage_close(struct upmc_set *set, const struct ending *ending)
{
	uint64_t counted[NR_WITNESSES];
	bool whole = true;

	if (set && !upmc_read(set, counted, NR_WITNESSES))
		whole = agree(counted, ending);
	upmc_close(set);
	return whole;
}
