// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A report's regions as call paths, each with its own count. */
#include <inttypes.h>

#include "output.h"
#include "report/report.h"

struct stacks {
	const struct view *view;
	size_t quantity;
	const char *thread; /* the outermost frame, or NULL */
};

static void add_stack(const struct tree *tree, const struct branch *branch, void *arg)
{
	const char *names[1 + UPMC_REGION_MAX_DEPTH];
	const struct stacks *stacks = arg;
	size_t nr = 0;

	if (!branch->calls || !path_passes_filter(stacks->view, branch))
		return;
	if (stacks->thread)
		names[nr++] = stacks->thread;
	nr += branch_names(branch, names + nr);
	output_stack(names, nr, branch->sums[stacks->quantity].self);
}

static size_t count_trees_with(const struct merged *merged, const char *quantity)
{
	size_t nr = 0;

	for (size_t i = 0; i < merged->nr_trees; i++)
		if (tree_quantity(merged->trees[i], quantity) >= 0)
			nr++;
	return nr;
}

/* All stacks have one unit, so unasked, an event serves only if every thread counted it. */
static const char *choose_quantity(const struct merged *merged, const struct view *view)
{
	const struct tree *first = merged->trees[0];
	const struct upmc_choice choice = choice_for(view, first->file);
	const char *usual =
		first->quantities[upmc_focus(&choice, first->quantities, first->nr_quantities)];

	if (view->sort && count_trees_with(merged, view->sort))
		return view->sort;
	for (size_t i = 0; i < view->nr_names; i++)
		if (count_trees_with(merged, view->names[i]))
			return view->names[i];
	if (count_trees_with(merged, usual) == merged->nr_trees)
		return usual;
	return UPMC_TIME;
}

/*
 * Gives "NAME-PID/TID", for the caller to free. Other runs and hosts can have the same IDs, so
 * @seen counts the uses of each frame, and a second one ends in "#2".
 */
static char *thread_frame(const struct tree *tree, json_t *seen)
{
	char *frame, *numbered, rank[32] = "";
	json_int_t uses;

	if (upmc_pair_find(tree->file->result->conditions, "rank"))
		snprintf(rank, sizeof(rank), "-rank%" PRId32, rank_of(tree->file));
	frame = text_printf("%s%s-%s/%" PRIu64, tree->thread->name, rank,
			    condition(tree->file, "pid"), tree->thread->tid);
	uses = json_integer_value(json_object_get(seen, frame)) + 1;
	json_object_set_new_nocheck(seen, frame, json_integer(uses));
	if (uses == 1)
		return frame;
	numbered = text_printf("%s#%" JSON_INTEGER_FORMAT, frame, uses);
	free(frame);
	return numbered;
}

void output_stacks(const struct merged *merged, const struct view *view)
{
	const char *name = choose_quantity(merged, view);
	json_t *seen = must(json_object());

	for (size_t i = 0; i < merged->nr_trees; i++) {
		const struct tree *tree = merged->trees[i];
		int quantity = tree_quantity(tree, name);
		char *thread = NULL;

		if (quantity < 0)
			continue;
		if (merged->apart)
			thread = thread_frame(tree, seen);
		tree_walk(tree, add_stack, &(struct stacks){ view, quantity, thread });
		free(thread);
	}
	json_decref(seen);
}
