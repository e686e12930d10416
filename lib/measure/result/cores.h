/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The core type and the governor of each CPU. */
#ifndef UPMC_RESULT_CORES_H
#define UPMC_RESULT_CORES_H

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

#define UPMC_SYSFS_CPUS "/sys/devices/system/cpu"
#define UPMC_UNKNOWN "unknown"
#define UPMC_MAX_CPU_NAMES 8
#define UPMC_CPU_NAME_SIZE 128

/* A name for each CPU, such as that of its core type. */
struct upmc_cpu_names {
	uint8_t index[CPU_SETSIZE]; /* into @names, from 1; or 0 for a CPU without a name */
	unsigned int nr;
	char names[UPMC_MAX_CPU_NAMES][UPMC_CPU_NAME_SIZE];
};

struct upmc_cores {
	char models[512]; /* a list of all the machine's models */
	cpu_set_t online;
	bool differ; /* the machine has several core types */
	struct upmc_cpu_names types;
};

/*
 * Finds the types of at least the @wanted CPUs, or for NULL of all. Where the kernel cannot tell
 * them, the calling thread runs on each of these CPUs for a moment.
 */
void upmc_cores_read(struct upmc_cores *cores, const cpu_set_t *wanted);

/* Gives the name of @cpu, or UPMC_UNKNOWN. */
const char *upmc_cpu_name(const struct upmc_cpu_names *names, int cpu);

/* Finds the governors of @cpus. One without frequency scaling gets UPMC_UNKNOWN. */
void upmc_governors_read(struct upmc_cpu_names *governors, const cpu_set_t *cpus);

/* Returns false if @cpu has no frequency scaling. */
bool upmc_governor_of(char governor[UPMC_CPU_NAME_SIZE], int cpu);

#endif /* UPMC_RESULT_CORES_H */
