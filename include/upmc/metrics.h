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
 * struct upmc_plan - the events and the formulas behind a list of events and metrics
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
 * @list: events, metrics, groups of metrics and definitions in the form NAME=FORMULA, before
 *	which "higher" or "lower" may say which is better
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
 * Return: the value, or NAN after a division by zero or if a name is missing. Then
 * upmc_formula_reason() tells why.
 */
double upmc_formula_value(const char *formula, const char *const *names, const double *values,
			  size_t n);

/**
 * upmc_formula_reason() - tell why a formula has no value
 * @text: receives the reason, such as "r02c2 counted nothing" or "cycles was not counted"
 * @size: the room there; a reason is cut to fit, and UPMC_REASON_SIZE holds any usual one
 * @formula: as for upmc_formula_value()
 * @names: likewise
 * @values: likewise
 * @n: likewise
 *
 * Return: @text if upmc_formula_value() gives NAN. Otherwise NULL, and @text is unchanged.
 */
const char *upmc_formula_reason(char *text, size_t size, const char *formula,
				const char *const *names, const double *values, size_t n);

/**
 * struct upmc_pass - some events of a plan that fit on the counters together
 * @next: the next pass, or NULL
 * @events: the list for upmc_open()
 * @nr_events: the number of events in it, at least 1
 * @names: their clean names, in that order; the strings are the plan's
 *
 * The library owns it, and may add fields at its end.
 */
struct upmc_pass {
	const struct upmc_pass *next;
	const char *events;
	size_t nr_events;
	const char *const *names;
};

/**
 * upmc_passes_open() - divide a plan into passes, for a measurement that can be repeated
 * @passes: receives the first pass, for upmc_passes_close(); NULL on failure or without events
 * @plan: the plan, which must outlive the passes
 * @left_out: bit i keeps the plan's event i out of every pass; usually 0
 * @opts: as for upmc_open(), which is tried with them to see what fits
 *
 * A metric's events share a pass if they can, even if an event must then be counted in two.
 * The passes have at most UPMC_MAX_EVENTS events in all. An event that does not open even alone
 * gets a pass to itself, so opening that pass gives the reason.
 *
 * Return: 0, -ENOMEM, or -E2BIG if @opts need a newer library.
 */
int upmc_passes_open(struct upmc_pass **passes, const struct upmc_plan *plan, uint64_t left_out,
		     const struct upmc_opts *opts);

/**
 * upmc_passes_close() - free all the passes of a plan
 * @passes: the first pass, or NULL
 */
void upmc_passes_close(struct upmc_pass *passes);

struct upmc_metrics;

/**
 * struct upmc_metrics_entry - a metric that has a formula for this CPU
 * @name: its name in a list
 * @description: what it gives, or ""
 * @better: what its own definition states, if anything; upmc_which_is_better() tells more from its plan
 *
 * The library owns it until upmc_metrics_close(), and may add fields at its end.
 */
struct upmc_metrics_entry {
	const char *name;
	const char *description;
	enum upmc_better better;
};

/**
 * upmc_metrics_open() - list the metrics that have a formula for this CPU
 * @metrics: receives the list, for upmc_metrics_close(), or NULL on failure
 *
 * Those of the file in UPMC_METRICS come first, and then the built-in ones. Only
 * upmc_metrics_plan() shows whether the CPU has a metric's events. One thread at a time may use
 * the list.
 *
 * Return: 0, -ENOMEM, or -EINVAL or -E2BIG for that file.
 */
int upmc_metrics_open(struct upmc_metrics **metrics);

/**
 * upmc_metrics_get() - describe a metric of the list
 * @metrics: the list
 * @index: from 0
 *
 * Return: the description, or NULL past the end.
 */
const struct upmc_metrics_entry *upmc_metrics_get(const struct upmc_metrics *metrics, size_t index);

/**
 * upmc_metrics_plan() - work out the events and the formula of one metric of the list
 * @plan: receives the plan, for upmc_plan_close(), or NULL on failure; it may outlive the list
 * @metrics: the list
 * @index: the metric's index
 * @levels: UPMC_EVENT_USER and UPMC_EVENT_KERNEL, as ":u" and ":k" after its name; or 0
 *
 * Return: 0, -EINVAL for a bad @index or @levels, or an error of upmc_plan_open().
 */
int upmc_metrics_plan(struct upmc_plan **plan, struct upmc_metrics *metrics, size_t index,
		      uint32_t levels);

/**
 * upmc_metrics_close() - free a list of metrics
 * @metrics: the list, or NULL
 */
void upmc_metrics_close(struct upmc_metrics *metrics);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* UPMC_METRICS_H */
