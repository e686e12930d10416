/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What a reader must know of the regions, counters and timers that a report adds up. */
#ifndef UPMC_TOOL_REPORT_CAVEATS_H
#define UPMC_TOOL_REPORT_CAVEATS_H

#include "results/merge.h"

typedef __attribute__((format(printf, 1, 2))) void say_fn(const char *format, ...);

/* Says if the sums hold several runs, runs of different things, or runs that are not whole. */
void tell_of_sums(const struct results *results, const struct merged *merged, say_fn *say);

/* Says how regions were moved, for a tree that has_joined. */
void tell_of_joining(say_fn *say);

/* All that and more on standard error, for the formats that have no place for sentences. */
void warn_of_sums(const struct results *results, const struct merged *merged);

void warn_of_machines(const struct results *results);

#endif /* UPMC_TOOL_REPORT_CAVEATS_H */
