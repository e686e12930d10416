/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * What the name of a quantity says about its counts. The event parser cannot tell, since a result
 * may come from a CPU with other events.
 */
#ifndef UPMC_TEXT_QUANTITY_H
#define UPMC_TEXT_QUANTITY_H

#include <stdbool.h>

/* True for time, perf's two clocks and its three times of a command. */
bool upmc_counts_nanoseconds(const char *quantity);

/* Whether an emulated guest that counts @quantity at all counts it truly. */
bool upmc_is_real_in_guest(const char *quantity);

#endif /* UPMC_TEXT_QUANTITY_H */
