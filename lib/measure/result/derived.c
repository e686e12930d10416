// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <math.h>
#include <string.h>

#include <upmc/metrics.h>

#include "base/locale.h"
#include "result/derived.h"
#include "result/result.h"

#define ANY_PASS UINT64_MAX

static bool has_formula(const struct upmc_pair *formula, const char *name)
{
	while (formula && !upmc_same_name(formula->key, name))
		formula = formula->next;
	return formula;
}

bool upmc_derive(struct upmc_derived *derived, const struct upmc_pair *formulas,
		 const char *const *names, const double *values, size_t n)
{
	derived->formula = derived->formula ? derived->formula->next :
			   derived->name    ? NULL :
					      formulas;
	derived->asked = derived->formula;
	derived->split = false;
	if (derived->asked) {
		derived->name = derived->formula->key;
		derived->value = upmc_formula_value(derived->formula->value, names, values, n);
		return true;
	}
	do
		derived->name = upmc_ratio(derived->ratio++, names, values, n, &derived->value);
	while (derived->name && has_formula(formulas, derived->name));
	return derived->name;
}

/* Time goes with every pass. */
static size_t take_medians(const struct upmc_benchmark *benchmark, uint64_t pass,
			   const char **names, double *medians)
{
	size_t n = 0;

	for (const struct upmc_metric *metric = benchmark->metrics; metric; metric = metric->next) {
		if (!metric->nr_samples)
			continue;
		if (pass != ANY_PASS && metric->pass != pass && metric != benchmark->metrics)
			continue;
		names[n] = metric->name;
		medians[n++] = metric->median;
	}
	return n;
}

bool upmc_derive_benchmark(struct upmc_derived *derived, const struct upmc_benchmark *benchmark)
{
	const char *names[UPMC_MAX_METRICS];
	double medians[UPMC_MAX_METRICS];
	size_t n = take_medians(benchmark, ANY_PASS, names, medians);

	if (!upmc_derive(derived, benchmark->formulas, names, medians, n))
		return false;
	derived->split = derived->asked && !isnan(derived->value);
	for (const struct upmc_metric *metric = benchmark->metrics; derived->split && metric;
	     metric = metric->next) {
		double value;

		n = take_medians(benchmark, metric->pass, names, medians);
		value = upmc_formula_value(derived->formula->value, names, medians, n);
		derived->split = isnan(value);
		derived->value = derived->split ? derived->value : value;
	}
	return true;
}

const char *upmc_benchmark_ratio(const struct upmc_benchmark *benchmark, size_t i, double *ratio)
{
	const char *names[UPMC_MAX_QUANTITIES];
	double medians[UPMC_MAX_QUANTITIES];
	size_t n = take_medians(benchmark, ANY_PASS, names, medians);

	if (!n)
		return NULL;
	return upmc_ratio(i, names, medians, n, ratio);
}
