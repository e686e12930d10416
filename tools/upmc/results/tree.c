// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Looking at a tree of call paths that has been added up. */
#include <math.h>
#include <string.h>

#include "util.h"
#include "results/merge.h"

int tree_quantity(const struct tree *tree, const char *name)
{
	for (size_t i = 0; i < tree->nr_quantities; i++) {
		if (strcasecmp(tree->quantities[i], name) == 0)
			return (int)i;
	}
	return -1;
}

void tree_walk(const struct tree *tree,
	       void (*visit)(const struct tree *tree, const struct branch *branch, void *arg),
	       void *arg)
{
	size_t next[UPMC_REGION_MAX_DEPTH + 1] = { 0 }; /* at each level, the child to visit next */
	const struct branch *branch = tree->root;
	size_t level = 0;

	while (branch) {
		if (next[level] == branch->nr_children) {
			branch = branch->parent;
			level--;
			continue;
		}
		branch = branch->children[next[level]++];
		next[++level] = 0;
		visit(tree, branch, arg);
	}
}

static int compare_totals(const void *a, const void *b, void *quantity)
{
	const struct branch *x = *(struct branch *const *)a, *y = *(struct branch *const *)b;
	uint64_t left = x->sums[*(int *)quantity].total, right = y->sums[*(int *)quantity].total;

	if (left != right)
		return ORDER(right, left);
	return strcmp(x->name, y->name);
}

static void sort_children(const struct tree *tree, const struct branch *branch, void *quantity)
{
	if (branch->nr_children)
		qsort_r(branch->children, branch->nr_children, sizeof(struct branch *),
			compare_totals, quantity);
}

void tree_sort(struct tree *tree, int quantity)
{
	sort_children(tree, tree->root, &quantity);
	tree_walk(tree, sort_children, &quantity);
}

size_t branch_names(const struct branch *branch, const char *names[UPMC_REGION_MAX_DEPTH])
{
	size_t nr = branch->depth + 1;

	for (size_t i = nr; i--; branch = branch->parent)
		names[i] = branch->name;
	return nr;
}

char *branch_path(const struct branch *branch)
{
	const char *names[UPMC_REGION_MAX_DEPTH];
	size_t nr = branch_names(branch, names), size = 1;
	char *path, *end;

	for (size_t i = 0; i < nr; i++)
		size += 2 * strlen(names[i]) + 1;
	path = end = must(calloc(1, size));
	for (size_t i = 0; i < nr; i++) {
		if (i)
			*end++ = '/';
		for (const char *c = names[i]; *c; c++) {
			if (*c == '/' || *c == '\\')
				*end++ = '\\';
			*end++ = *c;
		}
	}
	return path;
}

double tree_total(const struct tree *tree, size_t quantity)
{
	double total = 0;

	for (size_t i = 0; i < tree->root->nr_children; i++)
		total += (double)tree->root->children[i]->sums[quantity].total;
	return total;
}

/* @most is the part of the path's total that the busiest of @nr threads or ranks had. */
static double imbalance(uint64_t most, uint64_t total, uint32_t nr)
{
	if (nr < 2 || !total)
		return NAN;
	return 100 * ((double)most * nr / (double)total - 1);
}

double thread_imbalance(const struct branch *branch, size_t quantity)
{
	if (!branch->balance)
		return NAN;
	return imbalance(branch->balance[quantity].most_in_thread, branch->sums[quantity].total,
			 branch->threads);
}

double rank_imbalance(const struct branch *branch, size_t quantity)
{
	if (!branch->balance)
		return NAN;
	return imbalance(branch->balance[quantity].most_in_rank, branch->sums[quantity].total,
			 branch->ranks);
}
