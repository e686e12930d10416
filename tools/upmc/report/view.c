// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include "report/view.h"
#include "results/derived.h"
#include "util.h"

bool shows_quantity(const struct view *view, const char *name)
{
	const struct upmc_choice choice = { .names = view->names, .nr_names = view->nr_names };

	return upmc_is_chosen(&choice, name);
}

struct upmc_choice choice_for(const struct view *view, const struct result_file *file)
{
	return (struct upmc_choice){ .names = view->names,
				     .nr_names = view->nr_names,
				     .sort = view->sort,
				     .emulated = upmc_is_emulated(file->result) };
}

bool passes_filter(const struct view *view, const char *name)
{
	return !view->filter || !regexec(view->filter, name, 0, NULL, 0);
}

bool path_passes_filter(const struct view *view, const struct branch *branch)
{
	bool passes;
	char *path;

	if (!view->filter)
		return true;
	path = branch_path(branch);
	passes = passes_filter(view, path);
	free(path);
	return passes;
}

/* Frees the items of @list. */
static bool has_metric(struct derived_list list, const char *name)
{
	const struct upmc_derived *derived = find_derived(&list, name);
	bool found = derived && upmc_is_worth_showing(derived);

	free(list.items);
	return found;
}

bool benchmark_has(const struct upmc_benchmark *benchmark, const char *name)
{
	return upmc_metric_find(benchmark, name) || has_metric(derive_benchmark(benchmark), name);
}

bool tree_has(const struct tree *tree, const char *name)
{
	return tree_quantity(tree, name) >= 0 || has_metric(derive_tree(tree), name);
}

bool tally_has(const struct tally *tally, const char *name)
{
	if (tally->is_timer)
		return !strcasecmp(name, UPMC_TIME) || !strcasecmp(name, TIMER_CPU_TIME);
	return !strcasecmp(name, tally->name);
}

/* That some runs were not whole must be told, whatever they lack. */
bool shows_benchmark(const struct view *view, const struct upmc_benchmark *benchmark)
{
	if (!passes_filter(view, benchmark->name))
		return false;
	for (size_t i = 0; i < view->nr_names; i++)
		if (benchmark_has(benchmark, view->names[i]))
			return true;
	return view->nr_names == 0 || benchmark->flaw;
}

static void note_region(const struct tree *tree, const struct branch *branch, void *found)
{
	*(bool *)found = true;
}

bool shows_tree(const struct view *view, const struct tree *tree)
{
	if (view->filter) {
		bool found = false;

		walk_shown(tree, view, note_region, &found);
		if (!found)
			return false;
	}
	for (size_t i = 0; i < view->nr_names; i++)
		if (tree_has(tree, view->names[i]))
			return true;
	return view->nr_names == 0;
}

bool shows_tally(const struct view *view, const struct tally *tally)
{
	if (!passes_filter(view, tally->name))
		return false;
	for (size_t i = 0; i < view->nr_names; i++)
		if (tally_has(tally, view->names[i]))
			return true;
	return view->nr_names == 0;
}

struct filtered_walk {
	const struct view *view;
	void (*visit)(const struct tree *tree, const struct branch *branch, void *arg);
	void *arg;
	const struct branch *path[UPMC_REGION_MAX_DEPTH]; /* down to the present region */
	size_t nr_visited; /* of @path, from the top */
};

/* A region that does not pass waits in the path, until one within it does. */
static void visit_if_shown(const struct tree *tree, const struct branch *branch, void *arg)
{
	struct filtered_walk *walk = arg;

	walk->path[branch->depth] = branch;
	if (walk->nr_visited > branch->depth)
		walk->nr_visited = branch->depth;
	if (!path_passes_filter(walk->view, branch))
		return;
	while (walk->nr_visited <= branch->depth)
		walk->visit(tree, walk->path[walk->nr_visited++], walk->arg);
}

void walk_shown(const struct tree *tree, const struct view *view,
		void (*visit)(const struct tree *tree, const struct branch *branch, void *arg),
		void *arg)
{
	struct filtered_walk walk = { .view = view, .visit = visit, .arg = arg };

	tree_walk(tree, visit_if_shown, &walk);
}
