// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A test for constant time: a job whose samples go to two benchmarks, by their class of input. */
#include <errno.h>
#include <string.h>

#include "bench/leak.h"
#include "bench/runner.h"
#include "text/verdicts.h"

/* With fewer, chance would pass the t-test's threshold too often. */
#define LEAST_PER_CLASS 20

int upmc_classes_begin(struct upmc_bench *bench)
{
	struct upmc_sampler *sampler = &bench->sampler;
	uint64_t seed = upmc_clock_ns(CLOCK_MONOTONIC);
	struct upmc_job *job = &bench->job;

	if (job->n || job->n_max)
		return upmc_fail(
			-EINVAL,
			"benchmark \"%s\" gets the class of its input as n, so it can have no size; give its amount of work in .work",
			job->name);
	/* A second call with the same input would find its branches predicted and its data cached. */
	job->batch = job->batch ?: 1;
	sampler->nr_classes = UPMC_NR_CLASSES;
	memcpy(sampler->random, &seed, sizeof(sampler->random));
	return 0;
}

static int judge_series(struct upmc_bench *bench, const struct upmc_metric *class0,
			struct upmc_metric *class1)
{
	struct upmc_evidence *evidence;

	if (class0->nr_samples < LEAST_PER_CLASS || class1->nr_samples < LEAST_PER_CLASS)
		return upmc_fail(
			-ESTALE,
			"\"%s\" has too few valid samples for a verdict: the counters were lost in %llu; see \"upmc info\"",
			bench->job.name, (unsigned long long)class0->lost);
	evidence = upmc_result_alloc(bench->result, 1, sizeof(*evidence));
	if (!evidence)
		return upmc_no_memory();
	*evidence = upmc_test_for_leak(class0, class1, bench->sampler.batch);
	class1->evidence = evidence;
	return 0;
}

int upmc_classes_judge(struct upmc_bench *bench)
{
	const struct upmc_metric *class0 = bench->benchmarks[0]->metrics;
	const struct upmc_metric *class1 = bench->benchmarks[1]->metrics;

	for (; class0; class0 = class0->next, class1 = class1->next) {
		int err = judge_series(bench, class0, (struct upmc_metric *)class1);

		if (err)
			return err;
	}
	if (upmc_has_leak(bench->benchmarks[1]))
		bench->nr_leaks++;
	return 0;
}
