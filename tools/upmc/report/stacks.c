// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A report's regions as call paths, each with its own count. */
#include "output.h"
#include "report/report.h"

static void add_stack(const struct tree *tree, const struct branch *branch, void *quantity)
{
	const char *names[UPMC_REGION_MAX_DEPTH];
	size_t nr = branch_names(branch, names);

	if (branch->calls)
		output_stack(names, nr, branch->sums[*(int *)quantity].self);
}

/* All stacks have one unit, so cycles serve only if every thread counted them. */
static const char *usual_quantity(const struct merged *merged)
{
	for (size_t i = 0; i < merged->nr_trees; i++)
		if (tree_quantity(merged->trees[i], "cycles") < 0)
			return UPMC_TIME;
	return "cycles";
}

void output_stacks(const struct merged *merged, const struct view *view)
{
	const char *name = view->sort ?: usual_quantity(merged);

	for (size_t i = 0; i < merged->nr_trees; i++) {
		int quantity = tree_quantity(merged->trees[i], name);

		if (quantity >= 0)
			tree_walk(merged->trees[i], add_stack, &quantity);
	}
}
