/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Reads a formula as a sum of multiples of events, for those who cannot afford to evaluate it. */
#ifndef UPMC_METRICS_LINEAR_H
#define UPMC_METRICS_LINEAR_H

#include <upmc/metrics.h>

/*
 * Gives the factor of each of the plan's events in its first formula. Returns -EDOM, with no
 * message, if that formula is not such a sum.
 */
int upmc_linear_factors(const struct upmc_plan *plan, double *factors);

#endif /* UPMC_METRICS_LINEAR_H */
