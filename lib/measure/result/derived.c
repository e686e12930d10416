// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What is worked out from a record's counts: the result's formulas, then the usual ratios. */
#include <math.h>

#include <upmc/metrics.h>

#include "base/locale.h"
#include "result/result.h"

#define ANY_PASS UINT64_MAX

/* How the medians of a benchmark are taken, as to the runner's loop. */
enum footing {
	WITHOUT_LOOP, /* only those that do not hold it */
	WITH_LOOP, /* all, and those that do not hold it get it back */
	AS_SHOWN,
};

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
		if (isnan(derived.value))
			upmc_formula_reason(derived.reason, sizeof(derived.reason), formula->value,
					    names, values, n);
		visit(&derived, arg);
	}
	visit_ratios(formulas, names, values, n, visit, arg);
}

/* Whether a series holds the runner's loop, and that counts anything to speak of. */
static bool holds_loop(const struct upmc_benchmark *benchmark, const struct upmc_metric *series)
{
	return series->overlaps && series->overhead > benchmark->batch / 100;
}

/* The first series is time, which goes with every pass. */
static void take_medians(struct medians *medians, const struct upmc_benchmark *benchmark,
			 uint64_t pass, enum footing footing)
{
	medians->nr = 0;
	for (const struct upmc_metric *series = benchmark->metrics; series; series = series->next) {
		double value = series->median;

		if (!series->nr_samples)
			continue;
		if (pass != ANY_PASS && series->pass != pass && series != benchmark->metrics)
			continue;
		if (footing == WITHOUT_LOOP && holds_loop(benchmark, series))
			continue;
		if (footing == WITH_LOOP && !series->overlaps)
			value += (double)series->loop / (double)benchmark->batch;
		medians->names[medians->nr] = series->name;
		medians->values[medians->nr++] = value;
	}
}

/* Works out the formula of @derived, or if it has none the ratio @ratio. */
static double value_of(const struct upmc_derived *derived, size_t ratio,
		       const struct medians *medians)
{
	double value;

	if (derived->formula)
		return upmc_formula_value(derived->formula, medians->names, medians->values,
					  medians->nr);
	upmc_ratio(ratio, medians->names, medians->values, medians->nr, &value);
	return value;
}

/* Gives @derived a value whose parts are on one footing. Returns false if the pass has none. */
static bool evaluate_in_pass(struct upmc_derived *derived, size_t ratio,
			     const struct upmc_benchmark *benchmark, uint64_t pass)
{
	struct medians medians;
	double as_shown;

	take_medians(&medians, benchmark, pass, WITHOUT_LOOP);
	derived->value = value_of(derived, ratio, &medians);
	if (!isnan(derived->value))
		return true;

	/* The loop must not give a value to what has none, such as a miss rate without branches. */
	take_medians(&medians, benchmark, pass, AS_SHOWN);
	as_shown = value_of(derived, ratio, &medians);
	if (isnan(as_shown))
		return false;
	take_medians(&medians, benchmark, pass, WITH_LOOP);
	derived->value = value_of(derived, ratio, &medians);
	derived->with_loop = fabs(derived->value - as_shown) > fabs(as_shown) / 100;
	return true;
}

static void evaluate_formula(struct upmc_derived *derived, const struct upmc_benchmark *benchmark)
{
	struct medians medians;

	for (const struct upmc_metric *series = benchmark->metrics; series; series = series->next) {
		/* The series of a pass follow each other. */
		if (series->next && series->next->pass == series->pass)
			continue;
		if (evaluate_in_pass(derived, 0, benchmark, series->pass))
			return;
	}
	derived->split = evaluate_in_pass(derived, 0, benchmark, ANY_PASS);
	if (derived->split)
		return;
	take_medians(&medians, benchmark, ANY_PASS, AS_SHOWN);
	upmc_formula_reason(derived->reason, sizeof(derived->reason), derived->formula,
			    medians.names, medians.values, medians.nr);
}

static struct upmc_derived evaluate_ratio(const struct upmc_benchmark *benchmark, size_t i)
{
	struct upmc_derived ratio = { 0 };

	ratio.name = upmc_ratio(i, NULL, NULL, 0, &ratio.value);
	if (ratio.name)
		evaluate_in_pass(&ratio, i, benchmark, ANY_PASS);
	return ratio;
}

void upmc_benchmark_derive(const struct upmc_benchmark *benchmark, upmc_derived_fn *visit,
			   void *arg)
{
	const struct upmc_pair *formulas = benchmark->formulas;

	for (const struct upmc_pair *formula = formulas; formula; formula = formula->next) {
		struct upmc_derived derived = { .name = formula->key, .formula = formula->value };

		evaluate_formula(&derived, benchmark);
		visit(&derived, arg);
	}
	for (size_t i = 0;; i++) {
		struct upmc_derived ratio = evaluate_ratio(benchmark, i);

		if (!ratio.name)
			return;
		if (!has_formula(formulas, ratio.name))
			visit(&ratio, arg);
	}
}

const char *upmc_benchmark_ratio(const struct upmc_benchmark *benchmark, size_t i, double *ratio)
{
	struct upmc_derived derived = evaluate_ratio(benchmark, i);

	if (derived.name)
		*ratio = derived.value;
	return derived.name;
}
