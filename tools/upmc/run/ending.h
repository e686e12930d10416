/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What is known about one execution of a command when it has ended. */
#ifndef UPMC_TOOL_RUN_ENDING_H
#define UPMC_TOOL_RUN_ENDING_H

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/resource.h>

#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127
#define EXIT_SIGNALLED 128

struct ending {
	int error; /* the errno if it could not be run, and then only @status is set besides */
	int status; /* as a shell gives it */
	int signal; /* that killed it, or 0 */
	bool was_stopped; /* for a while, as by Ctrl-Z */
	bool left_children;
	uint64_t elapsed_ns;
	cpu_set_t cpus; /* its affinity when it ended; empty if that is unknown */

	/* The kernel's own account of it and of the children that have ended, from its exec on. */
	uint64_t cpu_ns, user_ns, system_ns, faults, max_rss;
	uint64_t kernel_ns; /* @system_ns, and the time in the kernel before the exec too */
	/* The time that its first thread ran, and waited for a CPU; 0 if the kernel does not tell. */
	uint64_t first_cpu_ns, first_wait_ns;
};

static inline uint64_t timeval_ns(struct timeval time)
{
	return ((uint64_t)time.tv_sec * 1000000 + (uint64_t)time.tv_usec) * 1000;
}

static inline uint64_t usage_cpu_ns(const struct rusage *usage)
{
	return timeval_ns(usage->ru_utime) + timeval_ns(usage->ru_stime);
}

#endif /* UPMC_TOOL_RUN_ENDING_H */
