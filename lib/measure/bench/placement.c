// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/cpus.h"
#include "base/error.h"
#include "base/macros.h"
#include "base/sysfs.h"
#include "bench/placement.h"
#include "bench/steady.h"

#define CPUS_SIZE CPU_ALLOC_SIZE(UPMC_MAX_CPUS)

/* Sets no error message, since only the caller knows whether this matters. */
static int confine(struct upmc_placement *placement, size_t size, const cpu_set_t *cpus)
{
	cpu_set_t *old_cpus = CPU_ALLOC(UPMC_MAX_CPUS);

	if (!old_cpus)
		return -ENOMEM;
	if (sched_getaffinity(0, CPUS_SIZE, old_cpus) || sched_setaffinity(0, size, cpus)) {
		CPU_FREE(old_cpus);
		return -ENXIO;
	}
	placement->old_cpus = old_cpus;
	return 0;
}

static int pin(struct upmc_placement *placement, uint32_t cpu)
{
	cpu_set_t cpus[UPMC_MAX_CPUS / CPU_SETSIZE];
	int err;

	CPU_ZERO_S(CPUS_SIZE, cpus);
	CPU_SET_S(cpu, CPUS_SIZE, cpus);
	err = confine(placement, CPUS_SIZE, cpus);
	if (err == -ENOMEM)
		return upmc_no_memory();
	if (err)
		return upmc_fail(
			err,
			"cannot run on CPU %u: it is absent, offline or outside this process's cpuset",
			cpu);
	return 0;
}

static bool is_small(const char *type)
{
	/* Intel's small cores, and the Cortex-A7, A35, A53, A55, A510 and A520. */
	static const char *const small[] = { "efficiency",     "Arm 0x41/0xc07", "Arm 0x41/0xd04",
					     "Arm 0x41/0xd03", "Arm 0x41/0xd05", "Arm 0x41/0xd46",
					     "Arm 0x41/0xd80" };

	for (size_t i = 0; i < ARRAY_SIZE(small); i++)
		if (!strcmp(type, small[i]))
			return true;
	return false;
}

/*
 * A faster CPU has a higher rank. The kernel's capacity decides, but that is the same for all CPUs
 * on most Intel hybrids, and where a board's firmware gives none. Then the type's name does.
 */
static unsigned long rank_of(const struct upmc_cores *cores, int cpu)
{
	char capacity[16] = "";
	unsigned long rank;

	upmc_read_line(capacity, sizeof(capacity), UPMC_SYSFS_CPUS "/cpu%d/cpu_capacity", cpu);
	rank = 1 + 2 * strtoul(capacity, NULL, 10);
	if (!is_small(upmc_cpu_name(&cores->types, cpu)))
		rank++;
	return rank;
}

/* Gives the first of the fastest CPUs among the @allowed ones. */
static int fastest_cpu(const struct upmc_cores *cores, const cpu_set_t *allowed)
{
	unsigned long best = 0;
	int fastest = 0;

	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		unsigned long rank;

		if (!CPU_ISSET(cpu, allowed))
			continue;
		rank = rank_of(cores, cpu);
		if (rank > best) {
			best = rank;
			fastest = cpu;
		}
	}
	return fastest;
}

/* If this fails, the benchmarks still run, and the result says where. */
static void keep_to_fastest_type(struct upmc_placement *placement)
{
	struct upmc_cores cores;
	cpu_set_t allowed, chosen;
	uint8_t type;

	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		return;
	upmc_cores_read(&cores, &allowed);
	if (!cores.differ)
		return;
	type = cores.types.index[fastest_cpu(&cores, &allowed)];
	chosen = allowed;
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
		if (cores.types.index[cpu] != type)
			CPU_CLR(cpu, &chosen);
	if (!CPU_EQUAL(&chosen, &allowed))
		confine(placement, sizeof(chosen), &chosen);
}

int upmc_placement_open(struct upmc_placement *placement, const struct upmc_bench_opts *opts)
{
	placement->whole_process = opts->flags & UPMC_BENCH_PROCESS;
	placement->waits_for_clock = !opts->warm_up_us;
	if (opts->flags & UPMC_BENCH_PIN)
		return pin(placement, opts->cpu);
	/* A job's threads inherit the affinity, and a parallel job must get all that the user gave it. */
	if (!placement->whole_process)
		keep_to_fastest_type(placement);
	return 0;
}

void upmc_placement_close(struct upmc_placement *placement)
{
	if (placement->old_cpus)
		sched_setaffinity(0, CPUS_SIZE, placement->old_cpus);
	CPU_FREE(placement->old_cpus);
}

void upmc_placement_settle(struct upmc_placement *placement)
{
	if (placement->waits_for_clock)
		placement->probe_ns = upmc_steady_wait(placement->probe_ns);
}

/* A thread that is older than the runner, or that pins itself, has an affinity of its own. */
static void note_all_threads(struct upmc_place *place)
{
	DIR *threads = opendir("/proc/self/task");
	const struct dirent *entry;

	if (!threads) {
		upmc_place_add_all(place);
		return;
	}
	while ((entry = readdir(threads))) {
		pid_t tid = (pid_t)strtol(entry->d_name, NULL, 10);
		cpu_set_t allowed;

		/* This fails for a thread that has just ended. */
		if (tid && sched_getaffinity(tid, sizeof(allowed), &allowed) == 0)
			CPU_OR(&place->possible, &place->possible, &allowed);
	}
	closedir(threads);
}

void upmc_placement_note(struct upmc_placement *placement)
{
	upmc_place_add_cpu(&placement->place, sched_getcpu());
	upmc_place_add_affinity(&placement->place, 0);
	if (placement->whole_process)
		note_all_threads(&placement->place);
}
