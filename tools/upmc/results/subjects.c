// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <inttypes.h>
#include <search.h>
#include <string.h>

#include "util.h"
#include "results/flaws.h"
#include "results/pairing.h"
#include "results/profile.h"

static int by_identity(const void *first, const void *second)
{
	const struct subject *a = first, *b = second;

	if (by_kind_and_name(a, b))
		return by_kind_and_name(a, b);
	return strcmp(a->program, b->program);
}

static struct subject *subject_for(struct subjects *all, const struct subject *key)
{
	struct subject **found = tfind(key, &all->index, by_identity), *item;

	if (found)
		return *found;
	item = must(malloc(sizeof(*item)));
	*item = *key;
	item->name = must(strdup(key->name));
	must(tsearch(item, &all->index, by_identity));
	all->items = grow(all->items, all->nr, sizeof(struct subject *));
	all->items[all->nr++] = item;
	return item;
}

/* Where the records of one run go. */
struct adding {
	struct subjects *all;
	enum side side;
	const struct run *run;
};

/* Frees @name. */
static void add_record(const struct adding *adding, enum kind kind, char *name,
		       struct record record)
{
	const struct subject key = { .name = name,
				     .program = program_of(adding->run),
				     .kind = kind };
	const regex_t *filter = adding->all->filter;

	if (!filter || !regexec(filter, name, 0, NULL, 0)) {
		struct records *records = &subject_for(adding->all, &key)->sides[adding->side];

		record.run = adding->run;
		records->items = grow(records->items, records->nr, sizeof(record));
		records->items[records->nr++] = record;
	}
	free(name);
}

/* Medians do not add up, so each rank's benchmark is a subject of its own. */
static char *name_benchmark(const struct result_file *file, const struct upmc_benchmark *benchmark)
{
	if (rank_of(file) > 0)
		return text_printf("%s, rank %" PRId32, benchmark->name, rank_of(file));
	return must(strdup(benchmark->name));
}

static void add_benchmarks(const struct adding *adding, const struct result_file *file)
{
	for (const struct upmc_benchmark *item = file->result->benchmarks; item;
	     item = item->next) {
		enum kind kind = item->flags & UPMC_BENCHMARK_RUNS ? KIND_COMMAND : KIND_BENCHMARK;

		add_record(adding, kind, name_benchmark(file, item),
			   (struct record){ .benchmark = item });
	}
}

static void add_branch(const struct tree *tree, const struct branch *branch, void *adding)
{
	const struct record record = { .tree = tree, .branch = branch };

	/* Functions are no subjects: work moves between them whenever the compiler inlines anew. */
	if (!is_profile(tree))
		add_record(adding, KIND_REGION, branch_path(branch), record);
	else if (!branch->depth)
		add_record(adding, KIND_REGION, must(strdup(branch->name)), record);
}

static void add_regions(struct adding *adding)
{
	struct merged merged = merge_run(adding->run);
	struct subjects *all = adding->all;

	for (size_t i = 0; i < merged.nr_trees; i++)
		tree_walk(merged.trees[i], add_branch, adding);
	all->merged = grow(all->merged, all->nr_merged, sizeof(merged));
	all->merged[all->nr_merged++] = merged;
}

static void add_side(struct subjects *all, enum side side, const struct results *results)
{
	struct runs *runs = &all->runs[side];

	*runs = list_runs(results);
	for (size_t i = 0; i < runs->nr; i++) {
		struct adding adding = { all, side, &runs->items[i] };

		for (size_t j = 0; j < adding.run->nr_files; j++)
			add_benchmarks(&adding, adding.run->files[j]);
	}
	if (!all->with_regions)
		return;
	for (size_t i = 0; i < runs->nr; i++)
		add_regions(&(struct adding){ all, side, &runs->items[i] });
}

void subjects_gather(struct subjects *all, const struct results *old, const struct results *new)
{
	add_side(all, OLD, old);
	if (new)
		add_side(all, NEW, new);
	pair_subjects(all);
	for (size_t i = 0; i < all->nr; i++)
		set_flawed_aside(all->items[i]);
}

static void free_subject(void *arg)
{
	struct subject *item = arg;

	free(item->sides[OLD].items);
	free(item->sides[NEW].items);
	free(item->name);
	free(item->old_name);
	free(item);
}

void subjects_free(struct subjects *all)
{
	tdestroy(all->index, free_subject);
	free(all->items);
	while (all->nr_merged)
		merged_free(&all->merged[--all->nr_merged]);
	free(all->merged);
	runs_free(&all->runs[OLD]);
	runs_free(&all->runs[NEW]);
	upmc_result_free(all->converted);
}
