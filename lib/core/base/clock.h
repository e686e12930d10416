/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Elapsed time and CPU time. */
#ifndef UPMC_BASE_CLOCK_H
#define UPMC_BASE_CLOCK_H

#include <stdint.h>
#include <sys/resource.h>
#include <time.h>

#define NSEC_PER_SEC 1000000000ULL

/* Gives 0 for a clock that does not exist, such as that of a thread which is gone. */
static inline uint64_t upmc_clock_ns(clockid_t clock)
{
	struct timespec now = { 0 };

	clock_gettime(clock, &now);
	return (uint64_t)now.tv_sec * NSEC_PER_SEC + (uint64_t)now.tv_nsec;
}

/* The CPU time of the children that this process has waited for. */
static inline uint64_t upmc_children_cpu_ns(void)
{
	struct rusage children = { 0 };

	getrusage(RUSAGE_CHILDREN, &children);
	return (children.ru_utime.tv_sec + children.ru_stime.tv_sec) * NSEC_PER_SEC +
	       (children.ru_utime.tv_usec + children.ru_stime.tv_usec) * 1000ULL;
}

#endif /* UPMC_BASE_CLOCK_H */
