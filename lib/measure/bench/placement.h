/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Where a runner's thread runs. */
#ifndef UPMC_BENCH_PLACEMENT_H
#define UPMC_BENCH_PLACEMENT_H

#include <sched.h>

#include <upmc/bench.h>

struct upmc_placement {
	cpu_set_t *old_cpus; /* or NULL if the thread's affinity was left alone */
};

/* Keeps the calling thread where @opts say. Close it even if this fails. */
int upmc_placement_open(struct upmc_placement *placement, const struct upmc_bench_opts *opts);
void upmc_placement_close(struct upmc_placement *placement);

#endif /* UPMC_BENCH_PLACEMENT_H */
