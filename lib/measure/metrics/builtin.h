/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The text of builtin.txt. */
#ifndef UPMC_METRICS_BUILTIN_H
#define UPMC_METRICS_BUILTIN_H

extern const char upmc_builtin_metrics[] __attribute__((visibility("hidden")));

#endif /* UPMC_METRICS_BUILTIN_H */
