/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Reads a formula as a sum of multiples of events, for those who cannot afford to evaluate it. */
#ifndef UPMC_METRICS_LINEAR_H
#define UPMC_METRICS_LINEAR_H

#include <upmc.h>
#include <upmc/metrics.h>

/*
 * Makes the plan of @metric, and gives the factor of each of its events. Returns -EDOM, with no
 * message, if the formula is not such a sum. Whether this CPU has the events shows only when the
 * caller opens them.
 */
int upmc_linear_plan(struct upmc_plan **plan, double factors[UPMC_MAX_EVENTS], const char *metric);

#endif /* UPMC_METRICS_LINEAR_H */
