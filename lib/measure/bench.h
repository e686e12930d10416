/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The inside of a benchmark runner. */
#ifndef UPMC_MEASURE_BENCH_H
#define UPMC_MEASURE_BENCH_H

#include <regex.h>
#include <sched.h>

#include "measure/conditions.h"
#include "measure/sampler.h"
#include "set/error.h"

/* The series that the job's loop runs now. */
enum upmc_phase {
	UPMC_PHASE_NO_JOB,
	UPMC_PHASE_FIRST, /* none yet */
	UPMC_PHASE_WARM_UP,
	UPMC_PHASE_RECORD,
};

struct upmc_bench {
	struct upmc_sampler sampler;

	/* The options. */
	size_t samples;
	char **events;
	struct upmc_counting counting;
	bool filtered;
	regex_t filter;
	cpu_set_t *old_cpus; /* or NULL if the thread is not pinned */

	/* What has been measured. */
	struct upmc_result *result;
	const struct upmc_benchmark **tail;
	void *names; /* a tsearch() tree */
	int first_error;
	char first_message[UPMC_ERRMSG_SIZE];

	/* The job under way. */
	enum upmc_phase phase;
	struct upmc_job job;
	int job_error;
	void (*empty)(struct upmc_bench *bench);
	struct upmc_benchmark *benchmark;
	const struct upmc_metric **metric_tail;
	size_t nr_samples;

	/* Its pass: which events the sampler's set holds, and what an empty batch counts there. */
	unsigned int pass;
	size_t first_event;
	bool overhead_known;
	uint64_t overhead[UPMC_MAX_METRICS];
};

/* Brings a program's options, or NULL, to this library's version. */
int upmc_bench_copy_opts(struct upmc_bench_opts *opts, const struct upmc_bench_opts *given);

/* Gives the sampler a set of as many events, from @first_event on, as can be counted at once. */
int upmc_pass_open(struct upmc_bench *bench);
void upmc_pass_close(struct upmc_bench *bench);

/* Runs the empty loop, and prepares the sampler for the job's. */
int upmc_pass_calibrate(struct upmc_bench *bench);

/* Adds what the sampler recorded to the benchmark. */
int upmc_pass_collect(struct upmc_bench *bench);

/* Ends a job that was left in the middle, as an error. */
void upmc_job_abandon(struct upmc_bench *bench);

#endif /* UPMC_MEASURE_BENCH_H */
