// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <search.h>
#include <string.h>

#include "util.h"
#include "results/subjects.h"

static int by_name(const void *first, const void *second)
{
	const struct subject *a = first, *b = second;
	int order = strcmp(a->name, b->name);

	if (order)
		return order;
	return strcmp(a->kind, b->kind);
}

static struct subject *subject_for(struct subjects *all, const char *kind, const char *name)
{
	const struct subject key = { .name = (char *)name, .kind = kind };
	struct subject **found = tfind(&key, &all->index, by_name), *item;

	if (found)
		return *found;
	item = must(calloc(1, sizeof(*item)));
	item->name = must(strdup(name));
	item->kind = kind;
	must(tsearch(item, &all->index, by_name));
	all->items = grow(all->items, all->nr, sizeof(struct subject *));
	all->items[all->nr++] = item;
	return item;
}

static void add_run(struct subjects *all, enum side side, const char *kind, const char *name,
		    struct run run)
{
	struct subject *item = subject_for(all, kind, name);

	item->runs[side] = grow(item->runs[side], item->nr_runs[side], sizeof(run));
	item->runs[side][item->nr_runs[side]++] = run;
}

static bool passes(const regex_t *filter, const char *name)
{
	return !filter || !regexec(filter, name, 0, NULL, 0);
}

void add_benchmarks(struct subjects *all, enum side side, const struct results *results,
		    const regex_t *filter)
{
	for (size_t i = 0; i < results->nr; i++)
		for (const struct upmc_benchmark *item = results->files[i].result->benchmarks; item;
		     item = item->next)
			if (passes(filter, item->name))
				add_run(all, side,
					item->flags & UPMC_BENCHMARK_RUNS ? "command" : "benchmark",
					item->name, (struct run){ .benchmark = item });
}

struct adding {
	struct subjects *all;
	enum side side;
	const regex_t *filter;
};

/* Ranks and forked children do other work than each other, and so are no runs of one subject. */
static void add_branch(const struct tree *tree, const struct branch *branch, void *arg)
{
	const char *rank = upmc_pair_find(tree->file->result->conditions, "rank");
	bool child = upmc_pair_find(tree->file->result->conditions, "parent");
	const struct adding *adding = arg;
	char *path = branch_path(branch), *name;

	name = text_printf("%s%s%s%s", path, rank ? ", rank " : "", rank ?: "",
			   child ? ", in a child" : "");
	if (passes(adding->filter, name))
		add_run(adding->all, adding->side, "region", name,
			(struct run){ .tree = tree, .branch = branch });
	free(name);
	free(path);
}

void add_regions(struct subjects *all, enum side side, const struct results *results,
		 const regex_t *filter)
{
	struct adding adding = { all, side, filter };

	for (size_t i = 0; i < results->nr; i++) {
		struct merged merged =
			merge(&(const struct results){ &results->files[i], 1 }, false);

		for (size_t tree = 0; tree < merged.nr_trees; tree++)
			tree_walk(merged.trees[tree], add_branch, &adding);
		all->merged = grow(all->merged, all->nr_merged, sizeof(merged));
		all->merged[all->nr_merged++] = merged;
	}
}

void pair_commands(struct subjects *all)
{
	size_t found[NR_SIDES] = { 0 }, nr = 0;
	struct subject *old, *new;

	for (size_t i = 0; i < all->nr; i++) {
		if (strcmp(all->items[i]->kind, "command") != 0)
			continue;
		if (nr == NR_SIDES)
			return;
		found[nr++] = i;
	}
	if (nr != NR_SIDES)
		return;
	old = all->items[found[OLD]];
	new = all->items[found[NEW]];
	if (old->nr_runs[NEW] || new->nr_runs[OLD] || !old->nr_runs[OLD])
		return;
	new->runs[OLD] = old->runs[OLD];
	new->nr_runs[OLD] = old->nr_runs[OLD];
	old->runs[OLD] = NULL;
	/* The old subject leaves the list. It stays in the index, which frees it. */
	all->nr--;
	memmove(all->items + found[OLD], all->items + found[OLD] + 1,
		(all->nr - found[OLD]) * sizeof(struct subject *));
}

static void free_subject(void *arg)
{
	struct subject *item = arg;

	free(item->runs[OLD]);
	free(item->runs[NEW]);
	free(item->name);
	free(item);
}

void subjects_free(struct subjects *all)
{
	tdestroy(all->index, free_subject);
	free(all->items);
	while (all->nr_merged)
		merged_free(&all->merged[--all->nr_merged]);
	free(all->merged);
	upmc_result_free(all->converted);
}
