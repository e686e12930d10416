// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include "report/names.h"
#include "selection.h"
#include "util.h"

/* Whether anything is left when @filter and the quantity @name choose. Either may be NULL. */
static bool leaves_anything(const struct results *results, const struct merged *merged,
			    const regex_t *filter, const char *name)
{
	const struct view view = { .filter = filter,
				   .names = (char **)&name,
				   .nr_names = name ? 1 : 0 };

	for (size_t i = 0; i < results->nr; i++) {
		for (const struct upmc_benchmark *item = results->files[i].result->benchmarks; item;
		     item = item->next)
			if (passes_filter(&view, item->name) &&
			    (!name || benchmark_has(item, name)))
				return true;
	}
	for (size_t i = 0; i < merged->nr_trees; i++)
		if (shows_tree(&view, merged->trees[i]))
			return true;
	for (size_t i = 0; i < merged->nr_tallies; i++)
		if (shows_tally(&view, merged->tallies[i]))
			return true;
	return false;
}

static int refuse(const char *action, const char *name, const struct results *results)
{
	const struct result_file *first = &results->files[0];
	const char *events = upmc_pair_find(first->result->conditions, "events");

	if (!events)
		return fail("cannot %s \"%s\": nothing in %s has it", action, name, first->path);
	if (!*events)
		return fail("cannot %s \"%s\": %s has time alone", action, name, first->path);
	return fail("cannot %s \"%s\": %s has time and the events %s", action, name, first->path,
		    events);
}

int check_names(const struct results *results, const struct merged *merged, const struct view *view)
{
	/* Counters and timers are not sorted. */
	const struct merged trees = { .trees = merged->trees, .nr_trees = merged->nr_trees };

	if (view->filter && !leaves_anything(results, merged, view->filter, NULL))
		return fail("no name matches \"%s\"", name_filter.text);
	for (size_t i = 0; i < view->nr_names; i++) {
		const char *name = view->names[i];

		if (leaves_anything(results, merged, view->filter, name))
			continue;
		if (!leaves_anything(results, merged, NULL, name))
			return refuse("show", name, results);
		return fail("cannot show \"%s\": nothing that matches \"%s\" has it", name,
			    name_filter.text);
	}
	if (view->sort && !leaves_anything(results, &trees, NULL, view->sort))
		return refuse("sort by", view->sort, results);
	return 0;
}

static bool names_a_quantity(const struct merged *merged, const struct view *view)
{
	for (size_t i = 0; i < merged->nr_trees; i++)
		for (size_t j = 0; j < view->nr_names; j++)
			if (tree_quantity(merged->trees[i], view->names[j]) >= 0)
				return true;
	return false;
}

int check_names_for_stacks(const struct results *results, const struct merged *merged,
			   const struct view *view)
{
	const struct merged trees = { .trees = merged->trees, .nr_trees = merged->nr_trees };
	int status = check_names(results, merged, view);

	if (status)
		return status;
	if (view->filter && !leaves_anything(&(struct results){ 0 }, &trees, view->filter, NULL))
		return fail("no region matches \"%s\"", name_filter.text);
	if (view->nr_names && !names_a_quantity(merged, view))
		return fail("cannot fold \"%s\": stacks have time or an event of the regions",
			    view->names[0]);
	return 0;
}
