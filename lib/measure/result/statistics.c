// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What is worked out from counts. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/locale.h"
#include "base/macros.h"
#include "result/result.h"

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

void upmc_sort(double *values, size_t n)
{
	qsort(values, n, sizeof(*values), compare_doubles);
}

void upmc_series_summarise(struct upmc_result *result, struct upmc_metric *series, uint64_t batch)
{
	size_t n = series->nr_samples;
	double *sorted = upmc_result_alloc(result, n, sizeof(*sorted));

	if (!sorted || !n)
		return;
	for (size_t i = 0; i < n; i++) {
		/* Noise can put a body that costs next to nothing below the overhead. */
		if (series->counts[i] > series->overhead)
			sorted[i] = (double)(series->counts[i] - series->overhead) / (double)batch;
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
	series->spread = upmc_percentile(samples, n, 75) - upmc_percentile(samples, n, 25);
}

/* Each side lists the names of one event: perf's, then Arm's. */
static const struct ratio {
	const char *name;
	double scale;
	const char *over[3], *under[3];
} ratios[] = {
	{ "IPC", 1, { "instructions", "inst_retired" }, { "cycles", "cpu-cycles", "cpu_cycles" } },
	{ "branch-miss%", 100, { "branch-misses" }, { "branches", "branch-instructions" } },
	{ "cache-miss%", 100, { "cache-misses" }, { "cache-references" } },
	{ "L1d-miss%",
	  100,
	  { "L1-dcache-load-misses", "l1d_cache_refill" },
	  { "L1-dcache-loads", "l1d_cache" } },
	{ "LLC-miss%", 100, { "LLC-load-misses" }, { "LLC-loads" } },
	{ "dTLB-miss%", 100, { "dTLB-load-misses" }, { "dTLB-loads" } },
};

/* Gives the modifiers of @name, such as ":k" or "", if it is one of @aliases, else NULL. */
static const char *modifiers_if(const char *name, const char *const aliases[3])
{
	size_t length = strcspn(name, ":");

	for (size_t i = 0; i < 3 && aliases[i]; i++) {
		if (strlen(aliases[i]) == length && upmc_same_start(name, aliases[i], length))
			return upmc_same_name(name + length, ":u") ? "" : name + length;
	}
	return NULL;
}

const char *upmc_ratio(size_t i, const char *const *names, const double *values, size_t n,
		       double *ratio)
{
	if (i >= ARRAY_SIZE(ratios))
		return NULL;
	*ratio = NAN;
	for (size_t over = 0; over < n && isnan(*ratio); over++) {
		const char *wanted = modifiers_if(names[over], ratios[i].over);

		for (size_t under = 0; wanted && under < n; under++) {
			const char *found = modifiers_if(names[under], ratios[i].under);

			if (found && upmc_same_name(found, wanted) && values[under] > 0) {
				*ratio = ratios[i].scale * values[over] / values[under];
				break;
			}
		}
	}
	return ratios[i].name;
}

const char *upmc_benchmark_ratio(const struct upmc_benchmark *benchmark, size_t i, double *ratio)
{
	const char *names[UPMC_MAX_METRICS];
	double medians[UPMC_MAX_METRICS];
	size_t n = 0;

	for (const struct upmc_metric *series = benchmark->metrics; series; series = series->next) {
		names[n] = series->name;
		medians[n] = series->median;
		n += series->nr_samples != 0;
	}
	return n ? upmc_ratio(i, names, medians, n, ratio) : NULL;
}
