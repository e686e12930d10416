/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What the runner takes off its samples: always the reads, and its loop where that adds up. */
#ifndef UPMC_BENCH_OVERHEAD_H
#define UPMC_BENCH_OVERHEAD_H

#include <upmc/result.h>

/* What the samples of a short interval usually count, and their interquartile range. */
struct upmc_usual {
	double count, spread;
};

/* What the runner itself counts of one quantity. */
struct upmc_overhead {
	bool overlaps; /* as in struct upmc_metric */
	struct upmc_usual single; /* one empty call */
	struct upmc_usual cold; /* the same after the job's set-up, or zeros */
	double many; /* a batch of @nr_many empty calls */
	size_t nr_many;
	double reads; /* the two reads of a pause */
	double pause; /* those, with the code around them */
};

/* These two sum up @n counts, at least one, and sort them. */
double upmc_median_count(uint64_t *counts, size_t n);
struct upmc_usual upmc_usual_count(const struct upmc_overhead *overhead, uint64_t *counts,
				   size_t n);

/* Gives a sample's @count without its @pauses. */
uint64_t upmc_without_pauses(const struct upmc_overhead *overhead, uint64_t count, size_t pauses);

/* Sets the members of @series that describe the overhead of a @batch with that many @pauses. */
void upmc_describe_overhead(struct upmc_metric *series, const struct upmc_overhead *overhead,
			    size_t batch, double pauses);

#endif /* UPMC_BENCH_OVERHEAD_H */
