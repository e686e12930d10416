/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The circumstances that a result records. */
#ifndef UPMC_RESULT_CONDITIONS_H
#define UPMC_RESULT_CONDITIONS_H

#include <sys/types.h>

#include <upmc/result.h>

#include "result/place.h"

/* What a measurement counted with. */
struct upmc_counting {
	unsigned int backends; /* bit N stands for enum upmc_backend_id N */
	size_t nr_events;
	const char *const *events;
	pid_t pid; /* of the process that measured, or 0 for this one */
	pid_t parent; /* the process that it was forked from, if that has a file too; or 0 */
	bool of_other_program; /* what was measured may not be the code of this one */
	const char *left_out; /* why some events were not counted, or NULL */
	const char *note; /* why time alone was measured, or NULL */
	/* Where the work ran. NULL or an empty place stands for the calling thread's affinity. */
	const struct upmc_place *place;
	/*
	 * Given these, describing does not disturb a measurement that goes on: it moves no thread to
	 * learn a core's type, and opens no set to measure the clock.
	 */
	const struct upmc_cores *known_cores;
};

enum upmc_backend_id upmc_backend_of(const struct upmc_set *set);

/* Sets the conditions and the labels of @result. */
void upmc_result_describe(struct upmc_result *result, const struct upmc_counting *counting);

/* Adds a condition to those that upmc_result_describe() has set. */
void upmc_result_add_condition(struct upmc_result *result, const char *key, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

#endif /* UPMC_RESULT_CONDITIONS_H */
