/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The benchmark that others are held against. A sweep's benchmarks are named STEM/SIZE. */
#ifndef UPMC_TOOL_REPORT_BASELINE_H
#define UPMC_TOOL_REPORT_BASELINE_H

#include <upmc/result.h>

/* The length of a benchmark's name without the size that a sweep has added. */
size_t stem_length(const char *name);

/*
 * Gives the benchmark named @baseline, or NULL. If @baseline is the stem of a sweep, that is the
 * one of the same size as the benchmark @name, or of any size if @name is NULL.
 */
const struct upmc_benchmark *find_baseline(const char *baseline, const struct upmc_result *result,
					   const char *name);

#endif /* UPMC_TOOL_REPORT_BASELINE_H */
