/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The circumstances that a result records. */
#ifndef UPMC_MEASURE_CONDITIONS_H
#define UPMC_MEASURE_CONDITIONS_H

#include <upmc/result.h>

/* What a measurement counted with. */
struct upmc_counting {
	unsigned int backends; /* bit N stands for enum upmc_backend_id N */
	size_t nr_events;
	const char *const *events;
	const char *note; /* why time alone was measured, or NULL */
};

enum upmc_backend_id upmc_backend_of(const struct upmc_set *set);

/* Gives this process's MPI rank, or -1. */
long upmc_rank(void);

/* Sets the conditions and the labels of @result. */
void upmc_result_describe(struct upmc_result *result, const struct upmc_counting *counting);

/* Parses and sets one KEY=VALUE. */
int upmc_label_assign(const char *assignment);
void upmc_labels_copy(struct upmc_result *result);

#endif /* UPMC_MEASURE_CONDITIONS_H */
