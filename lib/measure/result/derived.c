// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What is worked out from a record's counts: the result's formulas, then the usual ratios. */
#include <math.h>

#include <upmc/metrics.h>

#include "base/locale.h"
#include "result/result.h"

#define ANY_PASS UINT64_MAX

struct medians {
	const char *names[UPMC_MAX_QUANTITIES];
	double values[UPMC_MAX_QUANTITIES];
	size_t nr;
};

static bool has_formula(const struct upmc_pair *formula, const char *name)
{
	for (; formula; formula = formula->next)
		if (upmc_same_name(formula->key, name))
			return true;
	return false;
}

static void visit_ratios(const struct upmc_pair *formulas, const char *const *names,
			 const double *values, size_t n, upmc_derived_fn *visit, void *arg)
{
	struct upmc_derived ratio = { 0 };

	for (size_t i = 0; (ratio.name = upmc_ratio(i, names, values, n, &ratio.value)); i++)
		if (!has_formula(formulas, ratio.name))
			visit(&ratio, arg);
}

void upmc_derive(const struct upmc_pair *formulas, const char *const *names, const double *values,
		 size_t n, upmc_derived_fn *visit, void *arg)
{
	for (const struct upmc_pair *formula = formulas; formula; formula = formula->next) {
		struct upmc_derived derived = { .name = formula->key, .formula = formula->value };

		derived.value = upmc_formula_value(formula->value, names, values, n);
		visit(&derived, arg);
	}
	visit_ratios(formulas, names, values, n, visit, arg);
}

/* The first series is time, which goes with every pass. */
static void take_medians(struct medians *medians, const struct upmc_benchmark *benchmark,
			 uint64_t pass)
{
	medians->nr = 0;
	for (const struct upmc_metric *series = benchmark->metrics; series; series = series->next) {
		if (!series->nr_samples)
			continue;
		if (pass != ANY_PASS && series->pass != pass && series != benchmark->metrics)
			continue;
		medians->names[medians->nr] = series->name;
		medians->values[medians->nr++] = series->median;
	}
}

static double value_in_pass(const char *formula, const struct upmc_benchmark *benchmark,
			    uint64_t pass)
{
	struct medians medians;

	take_medians(&medians, benchmark, pass);
	return upmc_formula_value(formula, medians.names, medians.values, medians.nr);
}

static void evaluate(struct upmc_derived *derived, const struct upmc_benchmark *benchmark)
{
	derived->value = value_in_pass(derived->formula, benchmark, ANY_PASS);
	if (isnan(derived->value))
		return;
	for (const struct upmc_metric *series = benchmark->metrics; series; series = series->next) {
		double value = value_in_pass(derived->formula, benchmark, series->pass);

		if (!isnan(value)) {
			derived->value = value;
			return;
		}
	}
	derived->split = true;
}

void upmc_benchmark_derive(const struct upmc_benchmark *benchmark, upmc_derived_fn *visit,
			   void *arg)
{
	const struct upmc_pair *formulas = benchmark->formulas;
	struct medians medians;

	for (const struct upmc_pair *formula = formulas; formula; formula = formula->next) {
		struct upmc_derived derived = { .name = formula->key, .formula = formula->value };

		evaluate(&derived, benchmark);
		visit(&derived, arg);
	}
	take_medians(&medians, benchmark, ANY_PASS);
	visit_ratios(formulas, medians.names, medians.values, medians.nr, visit, arg);
}

const char *upmc_benchmark_ratio(const struct upmc_benchmark *benchmark, size_t i, double *ratio)
{
	struct medians medians;

	take_medians(&medians, benchmark, ANY_PASS);
	if (!medians.nr)
		return NULL;
	return upmc_ratio(i, medians.names, medians.values, medians.nr, ratio);
}
