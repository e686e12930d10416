// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Looking at a tree of call paths that has been added up. */
#include <math.h>
#include <string.h>

#include "command.h"
#include "results/merge.h"

int tree_metric(const struct tree *tree, const char *name)
{
	for (size_t i = 0; i < tree->thread->nr_metrics; i++) {
		if (strcasecmp(tree->thread->metrics[i], name) == 0)
			return (int)i;
	}
	return -1;
}

void tree_walk(const struct tree *tree,
	       void (*visit)(const struct tree *tree, const struct branch *branch, void *arg),
	       void *arg)
{
	size_t next[UPMC_REGION_MAX_DEPTH + 1] = { 0 }, level = 0;
	const struct branch *branch = tree->root;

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

static int compare_totals(const void *a, const void *b, void *metric)
{
	const struct branch *x = *(struct branch *const *)a, *y = *(struct branch *const *)b;
	uint64_t left = x->sums[*(int *)metric].total, right = y->sums[*(int *)metric].total;

	return (left < right) - (left > right) ?: strcmp(x->name, y->name);
}

static void sort_children(const struct tree *tree, const struct branch *branch, void *metric)
{
	if (branch->nr_children)
		qsort_r(branch->children, branch->nr_children, sizeof(struct branch *),
			compare_totals, metric);
}

void tree_sort(struct tree *tree, int metric)
{
	sort_children(tree, tree->root, &metric);
	tree_walk(tree, sort_children, &metric);
}

bool branch_derive(struct upmc_derived *derived, const struct tree *tree,
		   const struct branch *branch)
{
	double totals[1 + UPMC_MAX_EVENTS];

	for (size_t metric = 0; metric < tree->thread->nr_metrics; metric++)
		totals[metric] = branch ? (double)branch->sums[metric].total : 1;
	return upmc_derive(derived, tree->file->result->formulas, tree->thread->metrics, totals,
			   tree->thread->nr_metrics);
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

double tree_total(const struct tree *tree, size_t metric)
{
	double total = 0;

	for (size_t i = 0; i < tree->root->nr_children; i++)
		total += (double)tree->root->children[i]->sums[metric].total;
	return total;
}

double branch_imbalance(const struct branch *branch, size_t metric, bool of_ranks)
{
	double nr = of_ranks ? branch->ranks : branch->threads,
	       total = (double)branch->sums[metric].total;

	if (nr < 2 || total == 0)
		return NAN;
	return 100 * ((double)(of_ranks ? branch->balance[metric].most_in_rank :
					  branch->balance[metric].most_in_thread) *
			      nr / total -
		      1);
}
