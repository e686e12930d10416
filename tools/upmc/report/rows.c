// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <math.h>
#include <string.h>

#include "report/baseline.h"
#include "report/rows.h"
#include "util.h"

bool shows_quantity(const struct view *view, const char *name)
{
	for (size_t i = 0; i < view->nr_names; i++)
		if (!strcasecmp(view->names[i], name))
			return true;
	return view->nr_names == 0;
}

const struct upmc_metric *find_samples(const struct upmc_benchmark *benchmark, const char *name)
{
	const struct upmc_metric *series = upmc_metric_find(benchmark, name);

	return series && series->nr_samples ? series : NULL;
}

/* A benchmark without a median sorts below all others. */
static double median_of(const struct upmc_benchmark *benchmark, const char *name)
{
	const struct upmc_metric *series = find_samples(benchmark, name);

	return series ? series->median : -1;
}

static int compare_medians(const void *a, const void *b, void *name)
{
	const struct upmc_benchmark *x = *(const struct upmc_benchmark *const *)a;
	const struct upmc_benchmark *y = *(const struct upmc_benchmark *const *)b;
	double left = median_of(x, name), right = median_of(y, name);

	if (left != right)
		return ORDER(right, left);
	return strcmp(x->name, y->name);
}

struct benchmark_list list_benchmarks(const struct result_file *file, const struct view *view)
{
	struct benchmark_list list = { .file = file };
	size_t size = sizeof(const struct upmc_benchmark *);

	for (const struct upmc_benchmark *item = file->result->benchmarks; item;
	     item = item->next) {
		list.items = grow(list.items, list.nr, size);
		list.items[list.nr++] = item;
	}
	if (view->sort && list.nr)
		qsort_r(list.items, list.nr, size, compare_medians, (void *)view->sort);
	return list;
}

static double relative_to(const struct upmc_benchmark *baseline, const struct upmc_metric *series)
{
	const struct upmc_metric *base;

	if (!baseline || !series->nr_samples)
		return NAN;
	base = upmc_metric_find(baseline, series->name);
	if (!base || base->median <= 0)
		return NAN;
	return series->median / base->median;
}

void for_each_benchmark(const struct benchmark_list *list, const struct view *view,
			void (*visit)(const struct benchmark_row *row, void *arg), void *arg)
{
	for (size_t i = 0; i < list->nr; i++) {
		const struct upmc_benchmark *benchmark = list->items[i], *baseline = NULL;
		struct benchmark_row row = { .file = list->file, .benchmark = benchmark };
		double *relative = row.relative;

		if (view->baseline)
			baseline =
				find_baseline(view->baseline, list->file->result, benchmark->name);
		for (const struct upmc_metric *series = benchmark->metrics; series;
		     series = series->next)
			*relative++ = relative_to(baseline, series);
		row.derived = derive_benchmark(benchmark);
		visit(&row, arg);
		free(row.derived.items);
	}
}

struct region_walk {
	void (*visit)(const struct region_row *row, void *arg);
	void *arg;
	double totals[MAX_QUANTITIES];
	struct region_row row;
};

static void visit_branch(const struct tree *tree, const struct branch *branch, void *arg)
{
	struct region_walk *walk = arg;
	struct region_row *row = &walk->row;

	row->branch = branch;
	for (size_t i = 0; i < tree->nr_quantities; i++) {
		row->shares[i].of_total = 100 * (double)branch->sums[i].total / walk->totals[i];
		row->shares[i].thread_imbalance = thread_imbalance(branch, i);
		row->shares[i].rank_imbalance = rank_imbalance(branch, i);
	}
	row->derived = derive_branch(tree, branch);
	walk->visit(row, walk->arg);
	free(row->derived.items);
}

void for_each_region(const struct tree *tree,
		     void (*visit)(const struct region_row *row, void *arg), void *arg)
{
	struct region_walk walk = { .visit = visit, .arg = arg, .row.tree = tree };

	for (size_t i = 0; i < tree->nr_quantities; i++)
		walk.totals[i] = tree_total(tree, i);
	tree_walk(tree, visit_branch, &walk);
}
