// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * A CPU that calls itself hybrid may have only one core type, in a virtual machine or with the
 * small cores turned off. A kernel that is older than the CPU does not say, so each core is asked.
 */
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "arch/arch.h"
#include "base/cpus.h"
#include "base/macros.h"
#include "base/shield.h"
#include "base/sysfs.h"
#include "events/core_types.h"

static bool is_hybrid;
static bool has_one_type;

/* Moves the calling thread to @cpu. Returns NULL if it cannot go there. */
static const char *type_of(int cpu)
{
	cpu_set_t one[UPMC_MAX_CPUS / CPU_SETSIZE] = { 0 };

	CPU_SET_S(cpu, sizeof(one), one);
	if (sched_setaffinity(0, sizeof(one), one))
		return NULL;
	return upmc_arch_core_type() ?: "";
}

/* A CPU that is offline or outside the cpuset may be of any type, and the program may get it later. */
static bool are_of_one_type(const bool *cpus)
{
	const char *first = type_of(0);

	if (!first)
		return false;
	/* The small cores come last, so this order finds a difference at once. */
	for (int cpu = UPMC_MAX_CPUS - 1; cpu > 0; cpu--) {
		const char *type;

		if (!cpus[cpu])
			continue;
		type = type_of(cpu);
		if (!type || strcmp(type, first) != 0)
			return false;
	}
	return true;
}

static void *visit_cpus(void *cpus)
{
	has_one_type = are_of_one_type(cpus);
	return NULL;
}

/* Moving the caller would lose its other sets, so a new thread makes the visits. */
static void ask_each_core(void)
{
	pthread_t visitor;
	char list[256];
	bool *cpus;

	if (!upmc_read_line(list, sizeof(list), "/sys/devices/system/cpu/present"))
		return;
	cpus = calloc(UPMC_MAX_CPUS, sizeof(*cpus));
	if (!cpus)
		return;
	if (!upmc_parse_cpus(list, cpus) && !pthread_create(&visitor, NULL, visit_cpus, cpus))
		pthread_join(visitor, NULL);
	free(cpus);
}

/* This runs once, because CPUID is very slow in a virtual machine. */
static void examine(void)
{
	is_hybrid = upmc_arch_is_hybrid();
	if (is_hybrid)
		ask_each_core();
}

UPMC_PRIVATE bool upmc_cores_differ(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	/* The visitor inherits the shield, and so takes none of the program's signals. */
	upmc_shield();
	pthread_once(&once, examine);
	upmc_unshield();
	if (is_hybrid)
		return !has_one_type;
	return upmc_arch_models_differ();
}
