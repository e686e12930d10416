// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A result of samples that the program took itself. */
#include <math.h>
#include <string.h>

#include <upmc/events.h>

#include "base/error.h"
#include "result/result.h"

int upmc_result_create(struct upmc_result **result)
{
	*result = upmc_result_new();
	if (!*result)
		return upmc_no_memory();
	return 0;
}

int upmc_result_add_benchmark(struct upmc_benchmark **benchmark, struct upmc_result *result,
			      const char *name)
{
	struct upmc_benchmark *added;

	*benchmark = NULL;
	if (!name)
		return upmc_fail(-EINVAL, "a benchmark needs a name");
	if (strlen(name) > UPMC_RESULT_MAX_NAME)
		return upmc_fail(-EINVAL, "a benchmark's name is over the limit of %d bytes",
				 UPMC_RESULT_MAX_NAME);
	added = upmc_result_alloc(result, 1, sizeof(*added));
	name = upmc_result_text(result, name);
	if (!added || !name)
		return upmc_no_memory();

	added->name = name;
	added->batch = 1;
	added->formulas = result->formulas;
	upmc_result_link_benchmark(result, added);
	*benchmark = added;
	return 0;
}

static int check_samples(const char *name, const double *samples, size_t n)
{
	if (!name)
		return upmc_fail(-EINVAL, "a series needs a name");
	if (strlen(name) > UPMC_MAX_LIST_BYTES)
		return upmc_fail(-EINVAL, "a series' name is over the limit of %d bytes",
				 UPMC_MAX_LIST_BYTES);
	for (size_t i = 0; i < n; i++)
		if (isnan(samples[i]) || samples[i] < 0 || samples[i] > 0x1p64)
			return upmc_fail(-EINVAL,
					 "sample %zu of %.100s is %g, and not from 0 to 2^64", i,
					 name, samples[i]);
	return 0;
}

/* As a double, the largest count becomes 2^64. */
static uint64_t whole_count(double sample)
{
	if (sample == 0x1p64)
		return UINT64_MAX;
	return (uint64_t)round(sample);
}

/* Returns NULL without memory. */
static struct upmc_metric *make_series(struct upmc_result *result, const char *name,
				       const double *samples, size_t n)
{
	struct upmc_metric *series = upmc_result_alloc(result, 1, sizeof(*series));
	uint64_t *counts = upmc_result_alloc(result, n, sizeof(*counts));
	double *sorted = upmc_result_alloc(result, n, sizeof(*sorted));
	bool *switched = upmc_result_alloc(result, n, sizeof(*switched));

	name = upmc_result_text(result, name);
	if (upmc_result_check(result))
		return NULL;
	for (size_t i = 0; i < n; i++) {
		counts[i] = whole_count(samples[i]);
		sorted[i] = samples[i];
	}
	series->name = name;
	series->counts = counts;
	series->switched = switched;
	if (n)
		upmc_series_set_samples(series, sorted, n);
	return series;
}

int upmc_result_add_series(struct upmc_metric **series, struct upmc_result *result,
			   struct upmc_benchmark *benchmark, const char *name,
			   const double *samples, size_t n)
{
	int err = check_samples(name, samples, n);
	size_t nr = 0;

	*series = NULL;
	if (err)
		return err;
	for (const struct upmc_metric *earlier = benchmark->metrics; earlier;
	     earlier = earlier->next)
		nr++;
	if (nr >= UPMC_MAX_QUANTITIES)
		return upmc_fail(-E2BIG, "a benchmark holds time and at most %d events",
				 UPMC_MAX_EVENTS);

	*series = make_series(result, name, samples, n);
	if (!*series)
		return upmc_no_memory();
	upmc_benchmark_link_series(benchmark, *series);
	return 0;
}
