/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Perf events of the kinds that share the PMU with upmc. Each counts user-mode instructions. */
#ifndef UPMC_TEST_NEIGHBOUR_H
#define UPMC_TEST_NEIGHBOUR_H

#include <linux/perf_event.h>
#include <stdint.h>
#include <sys/types.h>

#define NEIGHBOUR_PINNED (1U << 0)
#define NEIGHBOUR_SAMPLING (1U << 1) /* interrupts often */
#define NEIGHBOUR_USER_READ (1U << 2) /* asks for user access, and stays mapped until exit */
#define NEIGHBOUR_CYCLES (1U << 3) /* counts cycles instead */

struct neighbour_count {
	uint64_t value;
	uint64_t enabled_ns;
	uint64_t running_ns;
};

/* Each returns a descriptor or -errno. @pid and @cpu are perf_event_open()'s. */
int open_perf_event(struct perf_event_attr *attr, pid_t pid, int cpu, int group);
int neighbour_open(unsigned int kind, pid_t pid, int cpu);

/* A pinned event that perf could not schedule reads as never running. Returns 0 or -errno. */
int neighbour_read(int fd, struct neighbour_count *count);

#endif /* UPMC_TEST_NEIGHBOUR_H */
