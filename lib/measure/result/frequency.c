// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The core's real frequency. Preemption makes a try too low, so the highest of a few is taken. */
#include <upmc/events.h>
#include <upmc/result.h>

#include "base/clock.h"

#define TRIES 3
#define SPIN_NS 200000

static double spin_mhz(struct upmc_set *set)
{
	uint64_t start = upmc_clock_ns(CLOCK_MONOTONIC), before, after;

	if (upmc_read(set, &before, 1))
		return 0;
	/* The clock is read rarely, since that may be a system call, which the set leaves out. */
	while (upmc_clock_ns(CLOCK_MONOTONIC) - start < SPIN_NS) {
		for (int i = 0; i < 20000; i++)
			__asm__ __volatile__("");
	}
	if (upmc_read(set, &after, 1))
		return 0;
	return 1000 * (double)(after - before) / (double)(upmc_clock_ns(CLOCK_MONOTONIC) - start);
}

double upmc_effective_mhz(const struct upmc_opts *opts)
{
	struct upmc_set *set;
	double best = 0;

	if (upmc_open(&set, upmc_default_events(1), opts))
		return 0;
	for (int i = 0; i < TRIES; i++) {
		double mhz = spin_mhz(set);

		if (mhz > best)
			best = mhz;
	}
	upmc_close(set);
	return best;
}
