// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <math.h>
#include <stdlib.h>

#include "bench/overhead.h"
#include "result/result.h"

#define CLEARLY_COLDER 1.5
/* In nanoseconds, more than a step of the usual clocks. In cycles, a few mispredicted branches. */
#define JITTER 64

double upmc_median_count(uint64_t *counts, size_t n)
{
	size_t middle = n / 2;

	qsort(counts, n, sizeof(*counts), upmc_compare_counts);
	return (double)counts[middle];
}

/*
 * The median keeps exact counts exact. But a clock may step by a good part of the interval, and only
 * a mean sees between its steps. This one leaves out the counts that an interrupt has raised.
 */
struct upmc_usual upmc_usual_count(const struct upmc_overhead *overhead, uint64_t *counts, size_t n)
{
	struct upmc_usual usual = { .count = upmc_median_count(counts, n) };
	uint64_t q1 = counts[n / 4], q3 = counts[(n - 1) - n / 4];
	uint64_t limit = q3 + (q3 - q1) + JITTER, sum = 0;
	size_t used;

	usual.spread = (double)(q3 - q1);
	if (!overhead->overlaps)
		return usual;
	for (used = 0; used < n && counts[used] <= limit; used++)
		sum += counts[used];
	usual.count = (double)sum / (double)used;
	return usual;
}

/* Noise can make a difference of counts negative. */
static uint64_t as_count(double value)
{
	return value > 0 ? (uint64_t)round(value) : 0;
}

uint64_t upmc_without_pauses(const struct upmc_overhead *overhead, uint64_t count, size_t pauses)
{
	double each = overhead->overlaps ? overhead->reads : overhead->pause;
	uint64_t cost = as_count((double)pauses * each);

	return count > cost ? count - cost : 0;
}

/* The samples after a set-up are few and unsteady, so they count only if it made a clear difference. */
static struct upmc_usual single_as_in_job(const struct upmc_overhead *overhead)
{
	if (overhead->cold.count > CLEARLY_COLDER * overhead->single.count)
		return overhead->cold;
	return overhead->single;
}

/*
 * The reads of a sample vary, and the code around the job is predicted differently from that around
 * the empty call. The many pauses of a batch average out, and have less code around them.
 */
static double doubt_of(const struct upmc_overhead *overhead, double pauses)
{
	struct upmc_usual single = single_as_in_job(overhead);

	return single.spread + fmin(single.count, 2 * JITTER) / 4 +
	       pauses * fmin(overhead->reads, JITTER) / 8;
}

/* An empty batch counts a part that is the same for any length, and the loop's part for each call. */
void upmc_describe_overhead(struct upmc_metric *series, const struct upmc_overhead *overhead,
			    size_t batch, double pauses)
{
	double per_call =
		fmax(overhead->many - overhead->single.count, 0) / (double)(overhead->nr_many - 1);

	series->overlaps = overhead->overlaps;
	series->loop = as_count(per_call * (double)batch);
	series->overhead = as_count(single_as_in_job(overhead).count - per_call) + series->loop;
	if (overhead->overlaps) {
		series->doubt = as_count(doubt_of(overhead, pauses));
		return;
	}
	/* The code around each pause was taken off too, and a ratio with cycles needs it back. */
	series->loop += as_count(pauses * (overhead->pause - overhead->reads));
}
