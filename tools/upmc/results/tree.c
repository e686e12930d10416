// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A tree of call paths. */
#include <math.h>
#include <search.h>
#include <string.h>

#include "util.h"
#include "results/merge.h"

struct branch *branch_create(const struct tree *tree)
{
	return must(calloc(1, sizeof(struct branch) + tree->nr_quantities * sizeof(struct sums)));
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(((const struct branch *)a)->name, ((const struct branch *)b)->name);
}

struct branch *branch_child(const struct tree *tree, struct branch *parent, const char *name)
{
	const struct branch key = { .name = name };
	struct branch **found = tfind(&key, &parent->index, compare_names), *child;

	if (found)
		return *found;
	child = branch_create(tree);
	child->name = name;
	child->parent = parent;
	if (parent != tree->root)
		child->depth = parent->depth + 1;
	must(tsearch(child, &parent->index, compare_names));
	return child;
}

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

uint64_t part_total(const struct part *part, size_t quantity)
{
	if (!part->region->calls)
		return 0;
	return part->region->total[quantity];
}

static double sum_of_selves(const struct branch *branch, size_t quantity)
{
	double sum = (double)branch->sums[quantity].self;

	for (size_t i = 0; i < branch->nr_children; i++)
		sum += sum_of_selves(branch->children[i], quantity);
	return sum;
}

double tree_total(const struct tree *tree, size_t quantity)
{
	return sum_of_selves(tree->root, quantity);
}

double thread_imbalance(const struct branch *branch, size_t quantity)
{
	if (!branch->balance)
		return NAN;
	return branch->balance[quantity].of_threads;
}

double rank_imbalance(const struct branch *branch, size_t quantity)
{
	if (!branch->balance)
		return NAN;
	return branch->balance[quantity].of_ranks;
}
