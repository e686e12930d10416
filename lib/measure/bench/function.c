// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Jobs that are functions, which the library calls in a loop of its own. */
#include <errno.h>

#include "bench/runner.h"

/* One copy of this serves the job and the empty function, so their overheads cannot differ. */
static __attribute__((noinline)) void call_in_loop(struct upmc_bench *bench,
						   void (*run)(void *arg, size_t n))
{
	void *arg = bench->job.arg;
	size_t UPMC_BENCH_VARIABLES;

	UPMC_BENCH_LOOP(bench, &bench->job.n)
		run(arg, upmc_n);
}

static void nothing(void *arg, size_t n)
{
}

static void call_nothing(struct upmc_bench *bench)
{
	void (*run)(void *arg, size_t n) = nothing;

	upmc_hide(run);
	call_in_loop(bench, run);
}

/* Runs a job that has been begun, unless that failed. */
static int run_function(struct upmc_bench *bench)
{
	if (bench->phase != UPMC_PHASE_NO_JOB && !bench->job.run)
		upmc_job_end(bench, upmc_fail(-EINVAL, "benchmark \"%s\" has no function to run",
					      bench->job.name));
	while (upmc_bench_series(bench))
		call_in_loop(bench, bench->job.run);
	return bench->job_error;
}

int upmc_bench_run(struct upmc_bench *bench, const struct upmc_job *job)
{
	upmc_bench_begin(bench, job, call_nothing);
	return run_function(bench);
}

int upmc_bench_constant_time(struct upmc_bench *bench, const struct upmc_job *job)
{
	size_t earlier_leaks = bench->nr_leaks;
	int err;

	upmc_bench_begin(bench, job, call_nothing);
	if (bench->phase != UPMC_PHASE_NO_JOB) {
		err = upmc_classes_begin(bench);
		if (err)
			upmc_job_end(bench, err);
	}
	err = run_function(bench);
	if (err)
		return err;
	return bench->nr_leaks > earlier_leaks ? 1 : 0;
}
