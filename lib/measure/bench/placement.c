// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>

#include "base/cpus.h"
#include "base/error.h"
#include "bench/placement.h"

#define CPUS_SIZE CPU_ALLOC_SIZE(UPMC_MAX_CPUS)

static int pin(struct upmc_placement *placement, uint32_t cpu)
{
	cpu_set_t cpus[UPMC_MAX_CPUS / CPU_SETSIZE];
	int err;

	placement->old_cpus = CPU_ALLOC(UPMC_MAX_CPUS);
	if (!placement->old_cpus)
		return upmc_no_memory();
	CPU_ZERO_S(CPUS_SIZE, placement->old_cpus);
	CPU_ZERO_S(CPUS_SIZE, cpus);
	CPU_SET_S(cpu, CPUS_SIZE, cpus);
	err = sched_getaffinity(0, CPUS_SIZE, placement->old_cpus);
	if (!err)
		err = sched_setaffinity(0, CPUS_SIZE, cpus);
	if (err)
		return upmc_fail(
			-ENXIO,
			"cannot run on CPU %u: it is absent, offline or outside this process's cpuset",
			cpu);
	return 0;
}

int upmc_placement_open(struct upmc_placement *placement, const struct upmc_bench_opts *opts)
{
	if (opts->flags & UPMC_BENCH_PIN)
		return pin(placement, opts->cpu);
	return 0;
}

void upmc_placement_close(struct upmc_placement *placement)
{
	if (placement->old_cpus)
		sched_setaffinity(0, CPUS_SIZE, placement->old_cpus);
	CPU_FREE(placement->old_cpus);
}
