/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Metrics: formulas over events, such as "ipc", "topdown" or "bpi=branches/instructions". */
#ifndef UPMC_METRICS_H
#define UPMC_METRICS_H

#include <upmc/result.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define UPMC_MAX_FORMULAS 64
#define UPMC_MAX_FORMULA_BYTES 4096
#define UPMC_MAX_FORMULA_DEPTH 32

/**
 * struct upmc_plan - what a list of events and metrics needs counted, and worked out
 * @events: the list for upmc_open(); empty if the formulas need time alone
 * @nr_events: the number of events in it
 * @names: their clean names, in that order
 * @formulas: each metric's name, and its formula written out in those names; or NULL
 *
 * The library owns it, and may add fields at its end.
 */
struct upmc_plan {
	const char *events;
	size_t nr_events;
	const char *const *names;
	const struct upmc_pair *formulas;
};

/**
 * upmc_plan_open() - work out which events a list of events and metrics needs
 * @plan: receives the plan, for upmc_plan_close(), or NULL on failure
 * @list: events, metrics, groups of metrics and definitions in the form NAME=FORMULA
 *
 * Return: 0, an error of upmc_events_split(), -EOPNOTSUPP for a metric that this CPU lacks, or
 * -EINVAL or -E2BIG for a formula.
 */
int upmc_plan_open(struct upmc_plan **plan, const char *list);

/**
 * upmc_plan_close() - free a plan
 * @plan: the plan, or NULL
 */
void upmc_plan_close(struct upmc_plan *plan);

/**
 * upmc_formula_value() - evaluate a formula of a plan or a result, on any machine
 * @formula: its text
 * @names: the names of some events, and UPMC_TIME if the formula uses it
 * @values: their values
 * @n: how many
 *
 * Return: the value, or NAN after a division by zero or if a name is missing.
 */
double upmc_formula_value(const char *formula, const char *const *names, const double *values,
			  size_t n);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* UPMC_METRICS_H */
