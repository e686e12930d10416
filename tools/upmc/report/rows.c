// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <math.h>

#include "report/baseline.h"
#include "report/rows.h"
#include "report/sort.h"
#include "util.h"

const struct upmc_metric *find_samples(const struct upmc_benchmark *benchmark, const char *name)
{
	const struct upmc_metric *series = upmc_metric_find(benchmark, name);

	return series && series->nr_samples ? series : NULL;
}

static void list_file(struct benchmark_list *list, const struct result_file *file,
		      const struct view *view)
{
	struct baselines own = baselines_in(file->result, view->baseline);

	for (const struct upmc_benchmark *item = file->result->benchmarks; item;
	     item = item->next) {
		const struct upmc_benchmark *baseline;

		if (!shows_benchmark(view, item))
			continue;
		baseline = find_baseline(&own, item->name);
		if (!baseline && view->shared_baselines)
			baseline = find_baseline(view->shared_baselines, item->name);
		list->entries = grow(list->entries, list->nr, sizeof(*list->entries));
		list->entries[list->nr++] = (struct listed_benchmark){ file, item, baseline };
	}
	baselines_free(&own);
}

struct benchmark_list list_benchmarks(const struct result_file *files, size_t nr_files,
				      const struct view *view)
{
	struct benchmark_list list = { 0 };

	for (size_t i = 0; i < nr_files; i++)
		list_file(&list, &files[i], view);
	if (view->sort)
		sort_benchmarks(list.entries, list.nr, view->sort);
	list.items = must(calloc(list.nr + 1, sizeof(const struct upmc_benchmark *)));
	for (size_t i = 0; i < list.nr; i++)
		list.items[i] = list.entries[i].benchmark;
	return list;
}

void benchmark_list_free(struct benchmark_list *list)
{
	free(list->entries);
	free(list->items);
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

void for_each_benchmark(const struct benchmark_list *list,
			void (*visit)(const struct benchmark_row *row, void *arg), void *arg)
{
	for (size_t i = 0; i < list->nr; i++) {
		const struct listed_benchmark *entry = &list->entries[i];
		struct benchmark_row row = { .file = entry->file, .benchmark = entry->benchmark };
		double *relative = row.relative;

		for (const struct upmc_metric *series = row.benchmark->metrics; series;
		     series = series->next)
			*relative++ = relative_to(entry->baseline, series);
		row.derived = derive_benchmark(row.benchmark);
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

void for_each_region(const struct tree *tree, const struct view *view,
		     void (*visit)(const struct region_row *row, void *arg), void *arg)
{
	struct region_walk walk = { .visit = visit, .arg = arg, .row.tree = tree };

	for (size_t i = 0; i < tree->nr_quantities; i++)
		walk.totals[i] = tree_total(tree, i);
	walk_shown(tree, view, visit_branch, &walk);
}
