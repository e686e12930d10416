// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <math.h>
#include <string.h>

#include "report/sort.h"
#include "util.h"

/* A metric takes long to work out, so each item gets its value once, before they are compared. */
struct key {
	double value;
	const char *name;
	size_t position; /* before the sorting */
};

static int greatest_first(const void *first, const void *second)
{
	const struct key *a = first, *b = second;

	if (a->value != b->value)
		return ORDER(b->value, a->value);
	return strcmp(a->name, b->name) ?: ORDER(a->position, b->position);
}

/* Sorts @nr @items of @size bytes by their @keys, which it frees. */
static void sort_by_keys(void *items, size_t nr, size_t size, struct key *keys)
{
	char *before = memcpy(must(calloc(nr, size)), items, nr * size);

	qsort(keys, nr, sizeof(*keys), greatest_first);
	for (size_t i = 0; i < nr; i++)
		memcpy((char *)items + i * size, before + keys[i].position * size, size);
	free(before);
	free(keys);
}

/* Frees the items of @list. */
static double value_of_metric(struct derived_list list, const char *name)
{
	const struct upmc_derived *derived = find_derived(&list, name);
	double value = -INFINITY;

	if (derived && !isnan(derived->value))
		value = derived->value;
	free(list.items);
	return value;
}

static double value_of_benchmark(const struct upmc_benchmark *benchmark, const char *name)
{
	const struct upmc_metric *series = find_samples(benchmark, name);

	if (series)
		return series->median;
	return value_of_metric(derive_benchmark(benchmark), name);
}

void sort_benchmarks(struct listed_benchmark *entries, size_t nr, const char *name)
{
	struct key *keys;

	if (nr < 2)
		return;
	keys = must(calloc(nr, sizeof(*keys)));
	for (size_t i = 0; i < nr; i++) {
		const struct upmc_benchmark *benchmark = entries[i].benchmark;

		keys[i] = (struct key){ value_of_benchmark(benchmark, name), benchmark->name, i };
	}
	sort_by_keys(entries, nr, sizeof(*entries), keys);
}

static void sort_children(const struct tree *tree, const struct branch *branch, void *name)
{
	struct key *keys;

	if (branch->nr_children < 2)
		return;
	keys = must(calloc(branch->nr_children, sizeof(*keys)));
	for (size_t i = 0; i < branch->nr_children; i++) {
		const struct branch *child = branch->children[i];

		keys[i] = (struct key){ value_of_metric(derive_branch(tree, child), name),
					child->name, i };
	}
	sort_by_keys(branch->children, branch->nr_children, sizeof(struct branch *), keys);
}

void sort_regions(struct tree *tree, const char *name)
{
	int quantity = tree_quantity(tree, name);

	if (quantity >= 0) {
		tree_sort(tree, quantity);
	} else if (tree_has(tree, name)) {
		sort_children(tree, tree->root, (void *)name);
		tree_walk(tree, sort_children, (void *)name);
	}
}
