/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The machine around the PMU: its CPUs, and what a program needs to check its counters. */
#ifndef UPMC_MACHINE_H
#define UPMC_MACHINE_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* More than any kernel is built for; cpu_set_t has room for only 1024. */
#define UPMC_MAX_CPUS 8192

/**
 * upmc_cpu_list_parse() - read a list of CPUs, from sysfs or as people type it
 * @text: numbers and ranges, such as "0,2-3"; spaces and quotes are passed over
 * @cpus: UPMC_MAX_CPUS flags; that of each listed CPU is set, and the others stay as they are
 *
 * Return: 0, -EINVAL for a text that is no list, or -ERANGE for a CPU past the limit.
 */
int upmc_cpu_list_parse(const char *text, bool *cpus);

#define UPMC_MACHINE_VIRTUAL (1U << 0)
#define UPMC_MACHINE_NEEDS_PERF_DRIVER (1U << 1)
#define UPMC_MACHINE_PERF_USER_READ (1U << 2)
#define UPMC_MACHINE_PERF_STAYS_BELOW (1U << 3)
#define UPMC_MACHINE_WATCHDOG_USES_PERF (1U << 4)
#define UPMC_MACHINE_PERF_MAY_NOT_FILTER (1U << 5)

/**
 * struct upmc_machine_info - what the library knows of this machine and its architecture
 * @size: sizeof(struct upmc_machine_info); the rest is output
 * @flags: UPMC_MACHINE_VIRTUAL if there is a sign of a hypervisor. UPMC_MACHINE_NEEDS_PERF_DRIVER
 *	if the module loads only where perf drives the PMU. UPMC_MACHINE_PERF_USER_READ if a program
 *	of this kind can read perf's counters from user mode, where the kernel allows it.
 *	UPMC_MACHINE_PERF_STAYS_BELOW if perf can use only the counters below those of sets.
 *	UPMC_MACHINE_WATCHDOG_USES_PERF if kernel.nmi_watchdog takes a counter.
 *	UPMC_MACHINE_PERF_MAY_NOT_FILTER if perf may put an event for one mode on a counter of both.
 * @perf_config1: the bits of a perf event's config1 that ask the kernel for such reads
 * @hypervisor: with UPMC_MACHINE_VIRTUAL, what the hypervisor calls itself or the machine; else ""
 */
struct upmc_machine_info {
	uint32_t size;
	uint32_t flags;
	uint64_t perf_config1;
	char hypervisor[64];
};

/**
 * upmc_machine_info() - describe this machine
 * @info: receives the description; set its size first
 *
 * Return: 0, or -EINVAL for a bad size.
 */
int upmc_machine_info(struct upmc_machine_info *info);

#define UPMC_LOOP_LENGTH 250

/**
 * upmc_run_loop() - run a loop of known length, to hold a count against
 * @rounds: each takes UPMC_LOOP_LENGTH instructions, of which one is a branch
 *
 * The call itself takes some more instructions. Their number does not depend on @rounds, so a call
 * with 0 measures it.
 *
 * Return: 0, or -EOPNOTSUPP on an architecture that the library has no such loop for.
 */
int upmc_run_loop(unsigned long rounds);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* UPMC_MACHINE_H */
