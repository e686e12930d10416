// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Takes a job through its sizes, and each size through a warm-up and its passes. A block cannot be
 * called, so the job's own loop asks for each phase, and this keeps its place in between.
 */
#include <errno.h>
#include <search.h>
#include <string.h>

#include "base/sized.h"
#include "bench/runner.h"
#include "text/escape.h"

/* Room for a job's name and a size. */
#define NAME_SIZE (UPMC_MAX_NAME + 32)

/* In a guest, perf takes some 30,000 samples in this time. */
#define PROFILE_NS 100000000
#define MOST_PROFILE_BATCHES 100000
#define PROFILE_BATCH_NS 1000000

void upmc_job_end(struct upmc_bench *bench, int err)
{
	if (err && !bench->first_error) {
		bench->first_error = err;
		snprintf(bench->first_message, sizeof(bench->first_message), "%s", upmc_errmsg());
	}
	bench->job_error = err;
	bench->phase = UPMC_PHASE_NO_JOB;
	bench->sampler.calls = 0;
	bench->sampler.paused = false;
	upmc_profile_abandon(&bench->sampler.profile);
	upmc_pass_close(bench);
}

void upmc_job_abandon(struct upmc_bench *bench)
{
	int err;

	if (bench->phase == UPMC_PHASE_NO_JOB)
		return;
	err = upmc_fail(-ECANCELED,
			"benchmark \"%s\" was cut short by goto, return or a benchmark within it",
			bench->job.name);
	upmc_job_end(bench, err);
}

static int check_job(const struct upmc_job *job)
{
	/* With a unit, the size is the default amount of work. */
	bool has_work = job->work || (job->unit && job->n);
	int err = upmc_check_name("benchmark", job->name);

	if (err)
		return err;
	if (job->unit) {
		err = upmc_check_name("unit", job->unit);
		if (err)
			return err;
	}
	if (job->n_max && (job->n_max < job->n || !job->n || job->n_factor == 1))
		return upmc_fail(
			-EINVAL,
			"benchmark \"%s\" cannot sweep: it needs 0 < n <= n_max and n_factor > 1",
			job->name);
	if (has_work != (job->unit != NULL))
		return upmc_fail(
			-EINVAL,
			"benchmark \"%s\" needs both a unit and an amount of work, or neither",
			job->name);
	return 0;
}

static int take_job(struct upmc_bench *bench, const struct upmc_job *given)
{
	struct upmc_job *job = &bench->job;
	int err =
		upmc_sized_in(job, sizeof(*job), given, upmc_size_through(struct upmc_job, batch));

	if (err)
		return err;
	err = check_job(job);
	if (err)
		return err;
	/* These are copied, since a block may reuse their buffers. */
	job->name = upmc_result_text(bench->result, job->name);
	job->unit = upmc_result_text(bench->result, job->unit);
	return upmc_result_check(bench->result);
}

struct upmc_bench *upmc_bench_begin(struct upmc_bench *bench, const struct upmc_job *job,
				    void (*empty)(struct upmc_bench *bench))
{
	int err;

	upmc_job_abandon(bench);
	err = take_job(bench, job);
	if (err) {
		upmc_job_end(bench, err);
		return bench;
	}
	bench->sampler.job = &bench->job;
	bench->sampler.nr_classes = 1;
	bench->empty = empty;
	bench->phase = UPMC_PHASE_FIRST;
	return bench;
}

/* A sweep ends on its greatest size, whether or not the factor leads there. */
static bool next_size(struct upmc_job *job)
{
	size_t factor = job->n_factor ?: 2;

	if (job->n >= job->n_max)
		return false;
	job->n = job->n > job->n_max / factor ? job->n_max : job->n * factor;
	return true;
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(a, b);
}

static int make_benchmark(struct upmc_bench *bench, unsigned int input_class, const char *name)
{
	struct upmc_benchmark *benchmark = upmc_result_alloc(bench->result, 1, sizeof(*benchmark));
	const char *copy = upmc_result_text(bench->result, name);
	const char **entry;

	if (!benchmark || !copy)
		return upmc_no_memory();
	entry = tsearch(copy, &bench->names, compare_names);
	if (!entry)
		return upmc_no_memory();
	if (*entry != copy)
		return upmc_fail(-EEXIST, "two benchmarks are named \"%s\"", name);
	benchmark->name = copy;
	benchmark->formulas = bench->result->formulas;
	benchmark->size = bench->job.n;
	benchmark->flags = bench->set_flags ? UPMC_BENCHMARK_PROCESS : 0;
	benchmark->unit = bench->job.unit;
	if (bench->job.unit)
		benchmark->work = bench->job.work ?: bench->job.n;
	bench->benchmarks[input_class] = benchmark;
	return 0;
}

static int start_benchmark(struct upmc_bench *bench, const char *name)
{
	int err = upmc_profile_hold(&bench->sampler.profile);

	if (err)
		return err;
	for (unsigned int input_class = 0; input_class < bench->sampler.nr_classes; input_class++) {
		char with_class[NAME_SIZE + sizeof("/class0")];

		snprintf(with_class, sizeof(with_class), "%s/class%c", name, '0' + input_class);
		err = make_benchmark(bench, input_class,
				     bench->sampler.nr_classes > 1 ? with_class : name);
		if (err)
			return err;
	}
	bench->pass = 0;
	bench->divider = (struct upmc_divider){ 0 };
	bench->phase = UPMC_PHASE_WARM_UP;
	upmc_placement_settle(&bench->placement);
	upmc_sampler_warm_up(&bench->sampler);
	/* There is a first pass even without events. */
	upmc_pass_choose(bench);
	return upmc_pass_open(bench);
}

/* Starts on the first size, from the present one on, that the filter lets through. */
static int start_size(struct upmc_bench *bench)
{
	char name[NAME_SIZE];

	do {
		if (bench->job.n_max)
			snprintf(name, sizeof(name), "%s/%zu", bench->job.name, bench->job.n);
		else
			snprintf(name, sizeof(name), "%s", bench->job.name);
		if (bench->filtered && regexec(&bench->filter, name, 0, NULL, 0) != 0)
			continue;
		if (!bench->only_lists)
			return start_benchmark(bench, name);
		upmc_put_text(stdout, name);
		putchar('\n');
		bench->nr_listed++;
	} while (next_size(&bench->job));
	upmc_job_end(bench, 0);
	return 0;
}

static int start_empty(struct upmc_bench *bench)
{
	bench->phase = UPMC_PHASE_SINGLE;
	return upmc_empty_prepare_single(bench);
}

static int start_cold_round_or_job(struct upmc_bench *bench)
{
	if (upmc_cold_wants_round(&bench->cold, &bench->sampler)) {
		bench->phase = UPMC_PHASE_COLD_EMPTY;
		return upmc_cold_prepare_empty(&bench->cold, &bench->sampler);
	}
	bench->phase = UPMC_PHASE_RECORD;
	upmc_placement_note(&bench->placement);
	return upmc_pass_prepare_job(bench);
}

int upmc_bench_wants_empty(const struct upmc_bench *bench)
{
	return bench->phase == UPMC_PHASE_SINGLE || bench->phase == UPMC_PHASE_MANY ||
	       bench->phase == UPMC_PHASE_COLD_EMPTY;
}

static int finish_benchmark(struct upmc_bench *bench)
{
	if (bench->sampler.nr_classes > 1) {
		int err = upmc_classes_judge(bench);

		if (err)
			return err;
	}
	for (unsigned int i = 0; i < bench->sampler.nr_classes; i++) {
		upmc_append(bench->tail, bench->benchmarks[i]);
		if (bench->finished)
			bench->finished(bench, bench->benchmarks[i]);
	}
	if (next_size(&bench->job))
		return start_size(bench);
	upmc_job_end(bench, 0);
	return 0;
}

/* Nothing is subtracted from a profile, so its batches are long, and hold little of the runner's own code. */
static size_t batch_for_profile(const struct upmc_sampler *sampler)
{
	if (sampler->job->batch || sampler->job->setup || sampler->pauses)
		return sampler->batch;
	return sampler->batch * (1 + PROFILE_BATCH_NS / (sampler->shortest_ns + 1));
}

/* No events are left for a pass, so its set holds no counter that perf could want. */
static int start_profile(struct upmc_bench *bench)
{
	const struct upmc_recording recording = { .least = 1,
						  .most = MOST_PROFILE_BATCHES,
						  .budget_ns = PROFILE_NS,
						  .batch = batch_for_profile(&bench->sampler) };
	int err = upmc_pass_open(bench);

	if (err)
		return err;
	err = upmc_profile_start(&bench->sampler.profile);
	if (err)
		return err;
	bench->phase = UPMC_PHASE_PROFILE;
	return upmc_sampler_record(&bench->sampler, &recording);
}

static int after_profile(struct upmc_bench *bench)
{
	struct upmc_sampler *sampler = &bench->sampler;
	int err = upmc_profile_finish(&sampler->profile, bench->benchmarks[0]->name,
				      (uint64_t)sampler->taken * sampler->recording.batch);

	if (err)
		return err;
	upmc_pass_close(bench);
	return finish_benchmark(bench);
}

static int after_last_pass(struct upmc_bench *bench)
{
	/* The calls of a test for constant time are of two classes at random. */
	if (bench->sampler.profile.folder && bench->sampler.nr_classes == 1)
		return start_profile(bench);
	return finish_benchmark(bench);
}

static int after_pass(struct upmc_bench *bench)
{
	int err;

	upmc_empty_complete(bench);
	err = upmc_pass_collect(bench);
	if (err)
		return err;
	upmc_placement_note(&bench->placement);
	upmc_pass_close(bench);
	if (!upmc_pass_choose(bench))
		return after_last_pass(bench);
	bench->pass++;
	err = upmc_pass_open(bench);
	if (err)
		return err;
	return start_empty(bench);
}

static int start_next_phase(struct upmc_bench *bench)
{
	switch (bench->phase) {
	case UPMC_PHASE_FIRST:
		return start_size(bench);
	case UPMC_PHASE_WARM_UP:
		return start_empty(bench);
	case UPMC_PHASE_SINGLE:
		upmc_empty_note_single(bench);
		bench->phase = UPMC_PHASE_MANY;
		return upmc_empty_prepare_many(bench);
	case UPMC_PHASE_MANY:
		upmc_empty_note_many(bench);
		return start_cold_round_or_job(bench);
	case UPMC_PHASE_COLD_EMPTY:
		bench->phase = UPMC_PHASE_COLD_JOB;
		return upmc_cold_prepare_job(&bench->cold, &bench->sampler);
	case UPMC_PHASE_COLD_JOB:
		return start_cold_round_or_job(bench);
	case UPMC_PHASE_RECORD:
		return after_pass(bench);
	case UPMC_PHASE_PROFILE:
		return after_profile(bench);
	default:
		return 0;
	}
}

static void advance(struct upmc_bench *bench)
{
	int err;

	if (bench->phase != UPMC_PHASE_FIRST && !bench->sampler.finished) {
		upmc_job_abandon(bench);
		return;
	}
	err = start_next_phase(bench);
	if (err)
		upmc_job_end(bench, err);
}

/*
 * A block runs the empty loop itself. A function has one that can be called from here, and so has a
 * block that was compiled against release 1.0.0.
 */
const size_t *upmc_bench_series(struct upmc_bench *bench)
{
	advance(bench);
	while (bench->empty && upmc_bench_wants_empty(bench)) {
		bench->empty(bench);
		advance(bench);
	}
	return bench->phase == UPMC_PHASE_NO_JOB ? NULL : &bench->job.n;
}

const size_t *upmc_bench_sample(struct upmc_bench *bench)
{
	static const size_t none;

	if (bench->sampler.paused)
		upmc_job_end(bench,
			     upmc_fail(-EINVAL, "benchmark \"%s\" ends a call while it is paused",
				       bench->job.name));
	/* The job can end under its loop, if that runs another job or asks for the result. */
	if (bench->phase == UPMC_PHASE_NO_JOB)
		return &none;
	return upmc_sampler_next(&bench->sampler);
}
