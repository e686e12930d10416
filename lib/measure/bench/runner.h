/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The inside of a benchmark runner. */
#ifndef UPMC_BENCH_RUNNER_H
#define UPMC_BENCH_RUNNER_H

#include <regex.h>

#include "base/error.h"
#include "bench/cold.h"
#include "bench/overhead.h"
#include "bench/placement.h"
#include "bench/sampler.h"
#include "metrics/passes.h"
#include "result/conditions.h"

#define UPMC_NR_CLASSES 2

/* What the job's loop runs now. The public upmc_bench_series() moves on to the next phase. */
enum upmc_phase {
	UPMC_PHASE_NO_JOB,
	UPMC_PHASE_FIRST, /* none yet */
	UPMC_PHASE_WARM_UP,
	UPMC_PHASE_SINGLE, /* empty calls, one in each sample */
	UPMC_PHASE_MANY, /* empty calls in a long batch */
	UPMC_PHASE_COLD_EMPTY, /* these two take turns; see cold.h */
	UPMC_PHASE_COLD_JOB,
	UPMC_PHASE_RECORD,
	UPMC_PHASE_PROFILE, /* after the last pass, if one is asked for; see profile.h */
};

struct upmc_bench {
	struct upmc_sampler sampler;

	/* The options. */
	size_t samples;
	uint32_t set_flags;
	bool only_lists; /* it prints the names of the benchmarks, and runs none */
	size_t nr_listed;
	struct upmc_plan *plan; /* NULL for time alone */
	struct upmc_counting counting;
	bool filtered;
	regex_t filter;
	struct upmc_placement placement;

	/* What has been measured. */
	struct upmc_result *result;
	const struct upmc_benchmark **tail;
	void *names; /* a tsearch() tree */
	/* Optional. It is called for each benchmark that finishes. */
	void (*finished)(struct upmc_bench *bench, const struct upmc_benchmark *benchmark);
	size_t nr_leaks; /* tests for constant time that found one */
	int first_error;
	char first_message[UPMC_ERRMSG_SIZE];

	/* The job under way. */
	enum upmc_phase phase;
	struct upmc_job job;
	int job_error;
	void (*empty)(struct upmc_bench *bench);
	struct upmc_benchmark *benchmarks[UPMC_NR_CLASSES]; /* one for each class of input */

	/* Its pass: which events the sampler's set holds, and what the runner itself counts there. */
	unsigned int pass;
	struct upmc_divider divider;
	struct upmc_opts set_opts;
	uint64_t cpu_ns, all_cpu_ns; /* of the thread and of the process, when its samples began */
	struct upmc_cold cold;
	bool overhead_known;
	struct upmc_overhead overhead[UPMC_MAX_QUANTITIES];
};

/* Brings a program's options, or NULL, to this library's version. */
int upmc_bench_copy_opts(struct upmc_bench_opts *opts, const struct upmc_bench_opts *given);

/* Lets the same benchmarks run again. */
void upmc_bench_repeat(struct upmc_bench *bench);

/* Chooses the next events that can be counted at once. Returns false if none is left. */
bool upmc_pass_choose(struct upmc_bench *bench);

/* Gives the sampler a set of those events. With none, it measures time alone. */
int upmc_pass_open(struct upmc_bench *bench);
void upmc_pass_close(struct upmc_bench *bench);

/* These prepare the sampler for a phase of empty calls, and afterwards take what that counted. */
int upmc_empty_prepare_single(struct upmc_bench *bench);
void upmc_empty_note_single(struct upmc_bench *bench);
int upmc_empty_prepare_many(struct upmc_bench *bench);
void upmc_empty_note_many(struct upmc_bench *bench);

/* Adds to the overhead what the job's set-up and pauses showed, once the job has been sampled. */
void upmc_empty_complete(struct upmc_bench *bench);

/* Names time for 0, and then each event of the pass. */
const char *upmc_pass_quantity(const struct upmc_bench *bench, size_t quantity);

/* Prepares the sampler for the job's own samples. */
int upmc_pass_prepare_job(struct upmc_bench *bench);

/* Adds what the sampler recorded to the benchmarks. */
int upmc_pass_collect(struct upmc_bench *bench);

/* Makes the job that has just begun a test for constant time. */
int upmc_classes_begin(struct upmc_bench *bench);

/* Weighs the evidence of such a test, after its last pass. */
int upmc_classes_judge(struct upmc_bench *bench);

/* Prints upmc_errmsg() as the program's error. */
void upmc_bench_print_error(void);

/*
 * From here on, each benchmark that finishes is printed, and kept in the file @given and in a new
 * one in @folder, each unless it is NULL. Closing returns whether all of that worked.
 */
int upmc_bench_output_open(struct upmc_bench *bench, const char *given, const char *folder);
bool upmc_bench_output_close(void);

/* Ends the job under way, with 0 or an error whose message is in upmc_errmsg(). */
void upmc_job_end(struct upmc_bench *bench, int err);

/* Ends a job that was left in the middle, as an error. */
void upmc_job_abandon(struct upmc_bench *bench);

#endif /* UPMC_BENCH_RUNNER_H */
