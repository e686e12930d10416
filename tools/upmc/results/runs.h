/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Which files belong to one run of a program: one for each of its ranks, and their forked children's. */
#ifndef UPMC_TOOL_RUNS_H
#define UPMC_TOOL_RUNS_H

#include "results/files.h"

/* The most runs of any program among the files that hold no benchmarks. */
size_t count_runs(const struct results *results);

/* Drops all but the last run of each program. */
void keep_latest(struct results *results);

#endif /* UPMC_TOOL_RUNS_H */
