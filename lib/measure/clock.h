/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Elapsed time. */
#ifndef UPMC_MEASURE_CLOCK_H
#define UPMC_MEASURE_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline uint64_t upmc_clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

#endif /* UPMC_MEASURE_CLOCK_H */
