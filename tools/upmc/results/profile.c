// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <math.h>

#include "results/profile.h"

bool is_profile(const struct tree *tree)
{
	return content_of(tree->file) == CONTENT_PROFILE;
}

bool profiles_benchmarks(const struct result_file *file)
{
	return upmc_pair_find(file->result->conditions, "per_call");
}

double period_of(const struct tree *tree)
{
	return (double)condition_number(tree->file, "period");
}

double sampled_total(const struct tree *tree, const struct branch *branch)
{
	int position = tree_quantity(tree, PROFILE_EVENT);

	if (position < 0)
		return 0;
	return (double)branch->sums[position].total;
}

/*
 * This is two standard deviations of samples that fall at random, with one more for the ends.
 * Evenly spaced samples of regular code do much better, unless they keep step with a loop.
 */
double sampling_error(double period, double part, double whole)
{
	double variance = 1;

	if (part < whole)
		variance += part / period * (1 - part / whole);
	return 2 * period * sqrt(variance);
}

json_t *describe_sampling(double period)
{
	return json_sprintf("sampled once in %.0f instructions", period);
}
