// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include "results/derived.h"
#include "util.h"

static void add(const struct upmc_derived *derived, void *arg)
{
	struct derived_list *list = arg;

	list->items = grow(list->items, list->nr, sizeof(*derived));
	list->items[list->nr++] = *derived;
}

struct derived_list derive_benchmark(const struct upmc_benchmark *benchmark)
{
	struct derived_list list = { 0 };

	upmc_benchmark_derive(benchmark, add, &list);
	return list;
}

struct derived_list derive_counts(const struct upmc_pair *formulas, const char *const *names,
				  const double *values, size_t n)
{
	struct derived_list list = { 0 };

	upmc_derive(formulas, names, values, n, add, &list);
	return list;
}

static struct derived_list derive(const struct tree *tree, const double *values)
{
	return derive_counts(tree->file->result->formulas, tree->quantities, values,
			     tree->nr_quantities);
}

struct derived_list derive_branch(const struct tree *tree, const struct branch *branch)
{
	double totals[MAX_QUANTITIES];

	for (size_t i = 0; i < tree->nr_quantities; i++)
		totals[i] = (double)branch->sums[i].total;
	return derive(tree, totals);
}

struct derived_list derive_tree(const struct tree *tree)
{
	double ones[MAX_QUANTITIES];

	for (size_t i = 0; i < tree->nr_quantities; i++)
		ones[i] = 1;
	return derive(tree, ones);
}

const struct upmc_derived *find_derived(const struct derived_list *list, const char *name)
{
	for (size_t i = 0; i < list->nr; i++)
		if (!strcasecmp(list->items[i].name, name))
			return &list->items[i];
	return NULL;
}
