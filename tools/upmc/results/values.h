/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The value of time, an event or a metric in each run of a subject. */
#ifndef UPMC_TOOL_RESULTS_VALUES_H
#define UPMC_TOOL_RESULTS_VALUES_H

#include "results/subjects.h"

struct values {
	double *sorted; /* one for each run; the caller frees them */
	size_t nr;
	/*
	 * How far a run's value may be off: 0 if it was seen to repeat, else as the run's own samples
	 * tell, or NAN if they cannot.
	 */
	double margin;
	size_t nr_bounds; /* how many of them are only upper bounds */
	bool any_count; /* false if the event, or one of the metric's, never counted anything */
	const char *problem; /* why they cannot be compared, or NULL */
};

struct values values_of(const struct records *records, const char *name);

/* Gives time or the event @name as the first of @records spells it, or NULL. */
const char *find_quantity(const struct records *records, const char *name);

#endif /* UPMC_TOOL_RESULTS_VALUES_H */
