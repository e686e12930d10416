// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <search.h>
#include <string.h>
#include <sys/param.h>

#include <upmc/region.h>

#include "util.h"
#include "results/merge.h"

/* A sum that wrapped would pass for a count. */
#define ADD(sum, value)                                                                              \
	do {                                                                                         \
		if (__builtin_add_overflow(sum, value, &(sum)))                                      \
			exit(fail(                                                                   \
				"the sum of the counts needs more than 64 bits; use --per-thread")); \
	} while (0)

static int compare_branches(const void *a, const void *b)
{
	return strcmp(((const struct branch *)a)->name, ((const struct branch *)b)->name);
}

static struct branch *new_branch(const struct tree *tree)
{
	return must(calloc(1, sizeof(struct branch) + tree->nr_quantities * sizeof(struct sums)));
}

static struct branch *child_named(const struct tree *tree, struct branch *parent,
				  const struct upmc_region *region)
{
	const struct branch key = { .name = region->name };
	struct branch **found = tfind(&key, &parent->index, compare_branches), *child;

	if (found)
		return *found;
	child = new_branch(tree);
	child->name = region->name;
	child->parent = parent;
	child->depth = region->depth;
	must(tsearch(child, &parent->index, compare_branches));
	parent->children = grow(parent->children, parent->nr_children, sizeof(struct branch *));
	parent->children[parent->nr_children++] = child;
	return child;
}

/* A path that only one thread ran needs none. Until then the sums are that thread's. */
static void start_balance(const struct tree *tree, struct branch *branch)
{
	branch->balance = must(calloc(tree->nr_quantities, sizeof(*branch->balance)));
	for (size_t i = 0; i < tree->nr_quantities; i++) {
		uint64_t total = branch->sums[i].total;

		branch->balance[i] = (struct balance){ total, total, total };
	}
}

/* The files come in the order of their ranks, so a rank's threads follow each other. */
static void add_balance(struct tree *tree, struct branch *branch, const struct upmc_region *region,
			int32_t rank)
{
	bool new_rank = !branch->threads || branch->last_rank != rank;

	if (new_rank)
		branch->ranks++;
	branch->last_rank = rank;
	if (branch->ranks > 1)
		tree->has_ranks = true;
	if (!branch->threads)
		return;

	if (!branch->balance)
		start_balance(tree, branch);
	for (size_t i = 0; i < tree->nr_quantities; i++) {
		struct balance *balance = &branch->balance[i];

		if (new_rank)
			balance->in_rank = 0;
		balance->in_rank += region->total[i];
		balance->most_in_rank = MAX(balance->most_in_rank, balance->in_rank);
		balance->most_in_thread = MAX(balance->most_in_thread, region->total[i]);
	}
}

static void add_sums(const struct tree *tree, struct branch *branch,
		     const struct upmc_region *region)
{
	for (size_t i = 0; i < tree->nr_quantities; i++) {
		struct sums *sums = &branch->sums[i];

		ADD(sums->total, region->total[i]);
		ADD(sums->self, region->self[i]);
		if (!branch->calls || region->min[i] < sums->min)
			sums->min = region->min[i];
		if (region->max[i] > sums->max)
			sums->max = region->max[i];
	}
}

static void add_region(struct tree *tree, struct branch *branch, const struct upmc_region *region)
{
	if (region->calls)
		add_sums(tree, branch, region);
	branch->threads++;
	ADD(branch->calls, region->calls);
	ADD(branch->lost, region->lost);
	ADD(branch->unfinished, region->unfinished);
	ADD(branch->open, region->open);
	ADD(branch->in_coroutine, region->in_coroutine);
	if (region->last_read)
		branch->last_read = region->last_read;
}

static int compare_quantities(const void *a, const void *b)
{
	const struct tree *x = a, *y = b;

	if (x->nr_quantities != y->nr_quantities)
		return ORDER(x->nr_quantities, y->nr_quantities);
	for (size_t i = 0; i < x->nr_quantities; i++) {
		int order = strcmp(x->quantities[i], y->quantities[i]);

		if (order)
			return order;
	}
	return 0;
}

static struct tree *tree_for(struct merged *merged, const struct result_file *file,
			     const struct upmc_thread *thread)
{
	const struct tree key = { .file = file,
				  .thread = thread,
				  .quantities = thread->metrics,
				  .nr_quantities = thread->nr_metrics };
	struct tree **found = tfind(&key, &merged->tree_index, compare_quantities), *tree;

	if (found && !merged->apart)
		return *found;
	tree = must(malloc(sizeof(*tree)));
	*tree = key;
	tree->root = new_branch(tree);
	must(tsearch(tree, &merged->tree_index, compare_quantities));
	merged->trees = grow(merged->trees, merged->nr_trees, sizeof(struct tree *));
	merged->trees[merged->nr_trees++] = tree;
	return tree;
}

static void add_thread(struct tree *tree, const struct upmc_thread *thread, int32_t rank)
{
	struct branch **branches = must(calloc(thread->nr_regions + 1, sizeof(struct branch *)));

	tree->nr_threads++;
	ADD(tree->errors, thread->errors);
	if (!tree->first_error)
		tree->first_error = thread->first_error;
	for (const struct upmc_region *region = thread->regions; region; region = region->next) {
		struct branch *parent =
			region->parent ? branches[region->parent->index] : tree->root;

		branches[region->index] = child_named(tree, parent, region);
		add_balance(tree, branches[region->index], region, rank);
		add_region(tree, branches[region->index], region);
	}
	free(branches);
}

static int compare_tallies(const void *a, const void *b)
{
	const struct tally *x = a, *y = b;

	if (x->is_timer != y->is_timer)
		return x->is_timer ? 1 : -1;
	return strcmp(x->name, y->name);
}

static struct tally *tally_for(struct merged *merged, const struct result_file *file,
			       const char *name, bool is_timer)
{
	struct tally key = { .name = name, .file = file, .is_timer = is_timer }, *tally;
	struct tally **found = tfind(&key, &merged->tally_index, compare_tallies);

	if (found && !merged->apart)
		return *found;
	tally = must(malloc(sizeof(*tally)));
	*tally = key;
	must(tsearch(tally, &merged->tally_index, compare_tallies));
	merged->tallies = grow(merged->tallies, merged->nr_tallies, sizeof(struct tally *));
	merged->tallies[merged->nr_tallies++] = tally;
	return tally;
}

static int by_rank(const void *first, const void *second)
{
	const struct result_file *a = *(const struct result_file *const *)first,
				 *b = *(const struct result_file *const *)second;

	if (rank_of(a) != rank_of(b))
		return ORDER(rank_of(a), rank_of(b));
	return ORDER(a, b);
}

static void add_file(struct merged *merged, const struct result_file *file)
{
	const struct upmc_result *result = file->result;

	for (const struct upmc_thread *thread = result->threads; thread; thread = thread->next)
		add_thread(tree_for(merged, file, thread), thread, rank_of(file));
	for (const struct upmc_counter_result *item = result->counters; item; item = item->next) {
		struct tally *tally = tally_for(merged, file, item->name, false);

		ADD(tally->value, item->value);
	}
	for (const struct upmc_timer_result *item = result->timers; item; item = item->next) {
		struct tally *tally = tally_for(merged, file, item->name, true);

		ADD(tally->starts, item->starts);
		ADD(tally->lap.cpu_ns, item->lap.cpu_ns);
		ADD(tally->lap.elapsed_ns, item->lap.elapsed_ns);
		ADD(tally->total.cpu_ns, item->total.cpu_ns);
		ADD(tally->total.elapsed_ns, item->total.elapsed_ns);
	}
}

static struct merged merge_files(const struct result_file *const *files, size_t nr, bool apart)
{
	struct merged merged = { .apart = apart };

	for (size_t i = 0; i < nr; i++)
		add_file(&merged, files[i]);
	return merged;
}

struct merged merge_run(const struct run *run)
{
	return merge_files(run->files, run->nr_files, false);
}

struct merged merge(const struct results *results, bool apart)
{
	const struct result_file **files =
		must(calloc(results->nr + 1, sizeof(const struct result_file *)));
	struct merged merged;

	for (size_t i = 0; i < results->nr; i++)
		files[i] = &results->files[i];
	if (!apart)
		qsort(files, results->nr, sizeof(const struct result_file *), by_rank);
	merged = merge_files(files, results->nr, apart);
	free(files);
	return merged;
}

/* An index owns nothing. */
static void keep(void *item)
{
}

static void free_branch(void *item)
{
	struct branch *branch = item;

	tdestroy(branch->index, free_branch);
	free(branch->children);
	free(branch->balance);
	free(branch);
}

void merged_free(struct merged *merged)
{
	tdestroy(merged->tree_index, keep);
	tdestroy(merged->tally_index, keep);
	for (size_t i = 0; i < merged->nr_trees; i++) {
		free_branch(merged->trees[i]->root);
		free(merged->trees[i]);
	}
	for (size_t i = 0; i < merged->nr_tallies; i++)
		free(merged->tallies[i]);
	free(merged->trees);
	free(merged->tallies);
}
