// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>
#include <sys/param.h>

#include "run/coverage.h"
#include "util.h"

#define CLOCK "task-clock"
#define FAULTS "page-faults"

/* An exec takes up to this many page faults in the kernel, and a program's start takes more. */
#define EXEC_FAULTS 20
/* No exit takes this long without much else to show for it, even on a machine that stalls. */
#define LONG_NS 50e6

static int find(const struct quantities *quantities, size_t pass, const char *event)
{
	int place = 0;

	for (size_t i = 1; i <= quantities->nr_events; i++) {
		if (quantities->list[i].pass != pass)
			continue;
		if (!strcmp(quantities->list[i].name, event))
			return place;
		place++;
	}
	return -1;
}

/* A second set would slow down each of the command's page faults, forks and exits. */
void coverage_open(struct coverage *coverage, const struct quantities *quantities, size_t pass)
{
	*coverage = (struct coverage){ .clock = find(quantities, pass, CLOCK),
				       .faults = find(quantities, pass, FAULTS) };
	if (!quantities->passes[pass] || (coverage->clock >= 0 && coverage->faults >= 0))
		return;
	if (open_for_commands(&coverage->set, CLOCK "," FAULTS))
		return;
	coverage->clock = 0;
	coverage->faults = 1;
}

/*
 * The two accounts never quite agree. Perf misses the page faults that the kernel takes, and the
 * end of each exit. That is time in the kernel, and freeing memory takes less than getting it did.
 */
static bool agree(uint64_t clock, uint64_t faults, const struct ending *ending)
{
	double counted_ns = (double)clock;
	double missed_ns = (double)ending->cpu_ns - counted_ns;
	double exits_ns = MIN(counted_ns, 2 * (double)ending->kernel_ns);

	/* No program can start without a page fault. */
	if (!faults)
		return false;
	if (missed_ns > exits_ns + counted_ns / 20 + LONG_NS)
		return false;
	if (ending->faults <= faults + faults / 4 + EXEC_FAULTS)
		return true;
	return missed_ns <= counted_ns * 2 / 3;
}

bool coverage_is_whole(const struct coverage *coverage, const uint64_t *counts,
		       const struct ending *ending)
{
	uint64_t own[2];

	if (coverage->clock < 0 || coverage->faults < 0)
		return true;
	if (coverage->set) {
		if (upmc_read(coverage->set, own, ARRAY_SIZE(own)))
			return false;
		counts = own;
	}
	return agree(counts[coverage->clock], counts[coverage->faults], ending);
}

void coverage_close(struct coverage *coverage)
{
	upmc_close(coverage->set);
}
