/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The text of builtin.txt, and what it says of a metric whatever the CPU. */
#ifndef UPMC_METRICS_BUILTIN_H
#define UPMC_METRICS_BUILTIN_H

#include <upmc/result.h>

extern const char upmc_builtin_metrics[] __attribute__((visibility("hidden")));

/* Gives the text from the first formula of the metric @name on, or NULL. */
const char *upmc_builtin_formula(const char *name);

/* @name may have modifiers. Gives UPMC_BETTER_UNKNOWN if it is no built-in metric. */
enum upmc_better upmc_builtin_better(const char *name);

#endif /* UPMC_METRICS_BUILTIN_H */
