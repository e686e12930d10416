// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The figures that sum up a series of samples. */
#include <stdlib.h>

#include "result/result.h"
#include "text/benchmarks.h"

double upmc_percentile(const double *sorted, size_t n, double percent)
{
	double position = (double)(n - 1) * percent / 100;
	size_t below = (size_t)position;

	if (below + 1 >= n)
		return sorted[n - 1];
	return sorted[below] + (sorted[below + 1] - sorted[below]) * (position - (double)below);
}

static int compare_doubles(const void *a, const void *b)
{
	double x = *(const double *)a, y = *(const double *)b;

	if (x < y)
		return -1;
	return x > y ? 1 : 0;
}

int upmc_compare_counts(const void *a, const void *b)
{
	uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;

	if (x < y)
		return -1;
	return x > y ? 1 : 0;
}

void upmc_sort(double *values, size_t n)
{
	qsort(values, n, sizeof(*values), compare_doubles);
}

void upmc_series_summarise(struct upmc_result *result, struct upmc_metric *series, uint64_t batch)
{
	size_t n = series->nr_samples;
	double *sorted = upmc_result_alloc(result, n, sizeof(*sorted));
	uint64_t overhead = series->overhead;

	if (!sorted || !n)
		return;
	if (series->overlaps)
		overhead -= series->loop;
	for (size_t i = 0; i < n; i++) {
		/* Noise can put a body that costs next to nothing below the overhead. */
		if (series->counts[i] > overhead)
			sorted[i] = (double)(series->counts[i] - overhead) / (double)batch;
		if (series->switched[i])
			series->nr_switched++;
	}
	upmc_series_set_samples(series, sorted, n);
}

void upmc_series_set_samples(struct upmc_metric *series, double *samples, size_t n)
{
	upmc_sort(samples, n);
	series->nr_samples = n;
	series->sorted = samples;
	series->min = samples[0];
	series->median = upmc_percentile(samples, n, 50);
	series->p90 = upmc_percentile(samples, n, 90);
	series->p99 = upmc_percentile(samples, n, 99);
	series->p999 = upmc_percentile(samples, n, 99.9);
	series->max = samples[n - 1];
	series->q1 = upmc_percentile(samples, n, 25);
	series->q3 = upmc_percentile(samples, n, 75);
	series->spread = series->q3 - series->q1;
}

double upmc_metric_bound(const struct upmc_benchmark *benchmark, const struct upmc_metric *series)
{
	return upmc_upper_bound(benchmark, series);
}
