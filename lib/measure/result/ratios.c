// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * The ratios that are shown without being asked for. Each is a built-in metric of the form
 * "[SCALE *] EVENT / EVENT". Only the text of builtin.txt is used, and neither this CPU nor
 * UPMC_METRICS, so that a result gives the same ratios on every machine. So each must be a metric
 * whose formula is the same on all CPUs.
 */
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include <upmc/result.h>

#include "base/locale.h"
#include "base/macros.h"
#include "metrics/builtin.h"
#include "result/ratios.h"

static struct ratio {
	const char *name;
	const char *metric;
	/* These come from the metric's formula. */
	double scale;
	char numerator[32], denominator[32];
} ratios[] = {
	{ .name = "IPC", .metric = "ipc" },
	{ .name = "branch-miss%", .metric = "perf.branch_miss_rate" },
	{ .name = "cache-miss%", .metric = "perf.cache_miss_rate" },
	{ .name = "L1d-miss%", .metric = "perf.l1d_miss_rate" },
	{ .name = "LLC-miss%", .metric = "perf.llc_miss_rate" },
	{ .name = "dTLB-miss%", .metric = "perf.dtlb_miss_rate" },
};

/* A result has each event under the name that its user chose, which may be perf's other one or Arm's. */
static const struct {
	const char *event, *alias;
} aliases[] = {
	{ "instructions", "inst_retired" }, { "cycles", "cpu-cycles" },
	{ "cycles", "cpu_cycles" },	    { "branches", "branch-instructions" },
	{ "L1-dcache-loads", "l1d_cache" }, { "L1-dcache-load-misses", "l1d_cache_refill" },
};

/* A formula of another form leaves the events empty, and then the ratio never has a value. */
static void read_formula(struct ratio *ratio)
{
	const char *formula = upmc_builtin_formula(ratio->metric);
	char *end;

	if (!formula)
		return;
	ratio->scale = (double)strtoul(formula, &end, 10);
	if (end == formula)
		ratio->scale = 1;
	else
		formula = end + strspn(end, " *");
	sscanf(formula, "%31s / %31s", ratio->numerator, ratio->denominator);
}

static void read_formulas(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(ratios); i++)
		read_formula(&ratios[i]);
}

/* Whether @name is @spelling, with or without modifiers. */
static bool is_spelt(const char *name, const char *spelling)
{
	size_t length = strcspn(name, ":");

	return strlen(spelling) == length && upmc_same_start(name, spelling, length);
}

static bool is_event(const char *name, const char *event)
{
	if (is_spelt(name, event))
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(aliases); i++)
		if (is_spelt(name, aliases[i].alias) && !strcmp(aliases[i].event, event))
			return true;
	return false;
}

/* Gives ":k", for instance. User mode is the default, so ":u" gives "". */
static const char *modifiers_of(const char *name)
{
	const char *modifiers = strchrnul(name, ':');

	return upmc_same_name(modifiers, ":u") ? "" : modifiers;
}

/* Gives the first value of @event with these modifiers that is above zero, or NAN. */
static double find_denominator(const char *event, const char *modifiers, const char *const *names,
			       const double *values, size_t n)
{
	for (size_t i = 0; i < n; i++)
		if (values[i] > 0 && is_event(names[i], event) &&
		    upmc_same_name(modifiers_of(names[i]), modifiers))
			return values[i];
	return NAN;
}

static double evaluate(const struct ratio *ratio, const char *const *names, const double *values,
		       size_t n)
{
	for (size_t i = 0; i < n; i++) {
		double denominator, value;

		if (!is_event(names[i], ratio->numerator))
			continue;
		denominator = find_denominator(ratio->denominator, modifiers_of(names[i]), names,
					       values, n);
		value = ratio->scale * values[i] / denominator;
		if (!isnan(value))
			return value;
	}
	return NAN;
}

const char *upmc_ratio_metric(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(ratios); i++)
		if (is_spelt(name, ratios[i].name))
			return ratios[i].metric;
	return NULL;
}

const char *upmc_ratio(size_t i, const char *const *names, const double *values, size_t n,
		       double *ratio)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	if (i >= ARRAY_SIZE(ratios))
		return NULL;
	pthread_once(&once, read_formulas);
	*ratio = evaluate(&ratios[i], names, values, n);
	return ratios[i].name;
}
