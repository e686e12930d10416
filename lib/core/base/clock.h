/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Elapsed time. */
#ifndef UPMC_BASE_CLOCK_H
#define UPMC_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

#define NSEC_PER_SEC 1000000000ULL

static inline uint64_t upmc_clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (uint64_t)now.tv_sec * NSEC_PER_SEC + (uint64_t)now.tv_nsec;
}

#endif /* UPMC_BASE_CLOCK_H */
