/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What is worked out from a record's counts: the result's formulas, then the usual ratios. */
#ifndef UPMC_RESULT_DERIVED_H
#define UPMC_RESULT_DERIVED_H

#include <upmc/result.h>

/* Start it zeroed. */
struct upmc_derived {
	const char *name;
	double value; /* NAN if it is undefined */
	bool asked; /* it is a formula; a ratio is only worth showing if it has a value */
	bool split; /* its events were not counted in one pass */

	const struct upmc_pair *formula;
	size_t ratio;
};

/* These move @derived on to the next one, and return false after the last. */
bool upmc_derive(struct upmc_derived *derived, const struct upmc_pair *formulas,
		 const char *const *names, const double *values, size_t n);
bool upmc_derive_benchmark(struct upmc_derived *derived, const struct upmc_benchmark *benchmark);

#endif /* UPMC_RESULT_DERIVED_H */
