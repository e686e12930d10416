/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The formulas and the ratios of a benchmark or a call path, as upmc_derive() gives them. */
#ifndef UPMC_TOOL_DERIVED_H
#define UPMC_TOOL_DERIVED_H

#include "results/merge.h"

/* The caller frees the items. */
struct derived_list {
	struct upmc_derived *items;
	size_t nr;
};

struct derived_list derive_counts(const struct upmc_pair *formulas, const char *const *names,
				  const double *values, size_t n);
struct derived_list derive_benchmark(const struct upmc_benchmark *benchmark);
struct derived_list derive_branch(const struct tree *tree, const struct branch *branch);

/* The same for a count of 1 of everything, so that each ratio that the events allow has a value. */
struct derived_list derive_tree(const struct tree *tree);

/* Gives the item of that name, in any letter case, or NULL. */
const struct upmc_derived *find_derived(const struct derived_list *list, const char *name);

#endif /* UPMC_TOOL_DERIVED_H */
