/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * A profile is a file of regions that come from samples. Each top region is a benchmark or the whole
 * run, and the regions within it are functions. All have the calls of the top one.
 */
#ifndef UPMC_TOOL_RESULTS_PROFILE_H
#define UPMC_TOOL_RESULTS_PROFILE_H

#include <jansson.h>

#include "results/merge.h"

#define PROFILE_EVENT "instructions"

bool is_profile(const struct tree *tree);

/* Whether the top regions of the profile in @file are benchmarks. */
bool profiles_benchmarks(const struct result_file *file);

/* How many instructions one sample stands for. */
double period_of(const struct tree *tree);

/* The estimated instructions of all the calls of @branch. */
double sampled_total(const struct tree *tree, const struct branch *branch);

/* How far an estimate of @part of @whole instructions may be off, in 19 cases of 20. */
double sampling_error(double period, double part, double whole);

/* A row's note that its figures are sampled, and how finely. */
json_t *describe_sampling(double period);

#endif /* UPMC_TOOL_RESULTS_PROFILE_H */
