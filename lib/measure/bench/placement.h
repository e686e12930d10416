/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Where a runner's thread runs. */
#ifndef UPMC_BENCH_PLACEMENT_H
#define UPMC_BENCH_PLACEMENT_H

#include <sched.h>

#include <upmc/bench.h>

#include "result/place.h"

struct upmc_placement {
	cpu_set_t *old_cpus; /* or NULL if the thread's affinity was left alone */
	bool whole_process; /* the work of all threads is measured */
	bool waits_for_clock;
	uint64_t probe_ns; /* from the latest upmc_steady_wait() */
	struct upmc_place place; /* where the benchmarks have run */
};

/*
 * Keeps the calling thread on the CPU that @opts name, or else on the fastest core type that it may
 * use. Close it even if this fails.
 */
int upmc_placement_open(struct upmc_placement *placement, const struct upmc_bench_opts *opts);
void upmc_placement_close(struct upmc_placement *placement);

/* Before a benchmark: waits until the core's clock is steady, unless a warm-up time was given. */
void upmc_placement_settle(struct upmc_placement *placement);

/* Before and after a pass's samples: records where they run, since a job may move its thread. */
void upmc_placement_note(struct upmc_placement *placement);

#endif /* UPMC_BENCH_PLACEMENT_H */
