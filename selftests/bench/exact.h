/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Bodies of a known length, and what the runner must make of them. */
#ifndef UPMC_TEST_EXACT_H
#define UPMC_TEST_EXACT_H

#include <math.h>

#include <upmc/bench.h>

#include <kselftest_harness.h>

#include "workload.h"

/* The compiler chooses Thumb's short branches by the number of lines, hence the empty ones. */
#define TIMES4(text) text text text text
#define NOPS(n) __asm__ __volatile__(".rept " #n "\nnop\n.endr" TIMES4(TIMES4(TIMES4("\n\n\n"))))

/* Every "instructions" of @benchmark must come to @length. Gives how many there are. */
static inline int expect_length(struct __test_metadata *_metadata,
				const struct upmc_benchmark *benchmark, double length)
{
	int found = 0;

	for (const struct upmc_metric *metric = benchmark->metrics; metric; metric = metric->next) {
		bool exact = metric->median == length && metric->min == length;

		if (strcmp(metric->name, "instructions") != 0)
			continue;
		found++;
		EXPECT_LT(0, metric->nr_samples);
		/* Silicon counts a few instructions too many at each interrupt. */
		EXPECT_TRUE(getenv("UPMC_TEST_EXACT") ? exact : fabs(metric->median - length) < 0.5)
		TH_LOG("%s: median %f and min %f, not %f", benchmark->name, metric->median,
		       metric->min, length);
	}
	return found;
}

/* The benchmarks of @bench must be @n, each with one "instructions", of these @lengths. */
static inline void expect_lengths(struct __test_metadata *_metadata, struct upmc_bench *bench,
				  const double *lengths, size_t n)
{
	const struct upmc_benchmark *benchmark;
	const struct upmc_result *result;
	size_t i = 0;

	ASSERT_OK(upmc_bench_result(bench, &result));
	for (benchmark = result->benchmarks; benchmark && i < n; benchmark = benchmark->next)
		EXPECT_EQ(1, expect_length(_metadata, benchmark, lengths[i++]));
	EXPECT_EQ(n, i);
	EXPECT_EQ(NULL, benchmark);
}

#endif /* UPMC_TEST_EXACT_H */
