/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The definitions of builtin.txt, and what they say of a metric whatever the CPU. */
#ifndef UPMC_METRICS_BUILTIN_H
#define UPMC_METRICS_BUILTIN_H

#include "metrics/index.h"

/* The first call parses the text, for the whole process. */
const struct upmc_index *upmc_builtin_index(void);

/* Gives the first formula of the metric @name, or NULL. */
const char *upmc_builtin_formula(const char *name);

/* @name may have modifiers. Gives UPMC_BETTER_UNKNOWN if it is no built-in metric. */
enum upmc_better upmc_builtin_better(const char *name);

#endif /* UPMC_METRICS_BUILTIN_H */
