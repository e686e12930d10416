// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <search.h>
#include <string.h>

#include <upmc/region.h>

#include "util.h"
#include "results/balance.h"
#include "results/merge.h"
#include "results/profile.h"
#include "results/team.h"

/* A sum that wrapped would pass for a count. */
#define ADD(sum, value)                                                                              \
	do {                                                                                         \
		if (__builtin_add_overflow(sum, value, &(sum)))                                      \
			exit(fail(                                                                   \
				"the sum of the counts needs more than 64 bits; use --per-thread")); \
	} while (0)

/* Rows come in the order in which they were first run, which join_team() does not follow. */
static void list_branch(struct branch *branch)
{
	for (; branch->parent && !branch->is_listed; branch = branch->parent) {
		struct branch *parent = branch->parent;

		parent->children =
			grow(parent->children, parent->nr_children, sizeof(struct branch *));
		parent->children[parent->nr_children++] = branch;
		branch->is_listed = true;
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

static void add_region(const struct tree *tree, struct branch *branch,
		       const struct upmc_region *region)
{
	list_branch(branch);
	if (region->calls)
		add_sums(tree, branch, region);
	ADD(branch->calls, region->calls);
	ADD(branch->lost, region->lost);
	ADD(branch->unfinished, region->unfinished);
	ADD(branch->open, region->open);
	ADD(branch->in_coroutine, region->in_coroutine);
	if (region->last_read)
		branch->last_read = region->last_read;
}

static int compare_trees(const void *a, const void *b)
{
	const struct tree *x = a, *y = b;

	/* A profile is added to nothing. */
	if (is_profile(x) != is_profile(y))
		return ORDER(is_profile(x), is_profile(y));
	if (is_profile(x) && x->thread != y->thread)
		return ORDER(x->thread, y->thread);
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
	struct tree **found = tfind(&key, &merged->tree_index, compare_trees), *tree;

	if (found && !merged->apart)
		return *found;
	tree = must(malloc(sizeof(*tree)));
	*tree = key;
	tree->root = branch_create(tree);
	must(tsearch(tree, &merged->tree_index, compare_trees));
	merged->trees = grow(merged->trees, merged->nr_trees, sizeof(struct tree *));
	merged->trees[merged->nr_trees++] = tree;
	return tree;
}

static void add_member(struct tree *tree, const struct result_file *file,
		       const struct upmc_thread *thread, size_t run)
{
	struct member member = { .thread = thread, .run = run };

	member.pid = condition_number(file, "pid");
	member.rank = rank_of(file);
	member.is_forked = condition_number(file, "parent");
	member.is_main = !member.is_forked && thread->tid == (uint64_t)member.pid;
	tree->members = grow(tree->members, tree->nr_threads, sizeof(member));
	tree->members[tree->nr_threads++] = member;
}

static void add_part(struct branch *branch, struct part *part)
{
	if (!branch->parts || branch->parts->member != part->member)
		branch->threads++;
	part->next = branch->parts;
	branch->parts = part;
}

/* @rows has the branch for each of the thread's regions. */
static void add_thread(struct tree *tree, size_t position, struct branch *const *rows)
{
	struct member *member = &tree->members[position];
	const struct upmc_thread *thread = member->thread;

	ADD(tree->errors, thread->errors);
	if (!tree->first_error)
		tree->first_error = thread->first_error;
	/* Parts serve to compare threads, so one that is alone is spared their memory. */
	if (tree->nr_threads > 1)
		member->parts = must(calloc(thread->nr_regions + 1, sizeof(*member->parts)));
	for (const struct upmc_region *region = thread->regions; region; region = region->next) {
		size_t i = region->index;

		add_region(tree, rows[i], region);
		if (member->parts) {
			member->parts[i] = (struct part){ .region = region, .member = position };
			add_part(rows[i], &member->parts[i]);
		} else {
			rows[i]->threads = 1;
		}
	}
}

/* Gives the number of members from @first on that are of one rank of one run. */
static size_t size_of_team(const struct tree *tree, size_t first)
{
	const struct member *team = &tree->members[first];
	size_t nr = 1;

	while (first + nr < tree->nr_threads && team[nr].run == team->run &&
	       team[nr].rank == team->rank)
		nr++;
	return nr;
}

/* The main thread comes first, then the other threads, then forked children. */
static int compare_members(const void *first, const void *second)
{
	const struct member *a = first, *b = second;

	if (a->is_forked != b->is_forked)
		return ORDER(a->is_forked, b->is_forked);
	if (a->is_main != b->is_main)
		return ORDER(b->is_main, a->is_main);
	if (a->pid != b->pid)
		return ORDER(a->pid, b->pid);
	return ORDER(a->thread->tid, b->thread->tid);
}

static void add_team(struct tree *tree, size_t first, size_t nr)
{
	struct member *team = &tree->members[first];
	struct branch **rows, **next;

	qsort(team, nr, sizeof(*team), compare_members);
	rows = join_team(tree, team, nr);
	next = rows;
	for (size_t i = 0; i < nr; i++) {
		team[i].first_in_rank = first;
		add_thread(tree, first + i, next);
		next += team[i].thread->nr_regions;
	}
	free(rows);
}

static void add_up_trees(struct merged *merged)
{
	for (size_t i = 0; i < merged->nr_trees; i++) {
		struct tree *tree = merged->trees[i];
		size_t nr;

		for (size_t first = 0; first < tree->nr_threads; first += nr) {
			nr = size_of_team(tree, first);
			add_team(tree, first, nr);
		}
		find_balance(tree);
	}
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

static void add_file(struct merged *merged, const struct result_file *file, size_t run)
{
	const struct upmc_result *result = file->result;

	for (const struct upmc_thread *thread = result->threads; thread; thread = thread->next)
		add_member(tree_for(merged, file, thread), file, thread, run);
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

static struct merged merge_runs(const struct run *runs, size_t nr)
{
	struct merged merged = { 0 };

	for (size_t run = 0; run < nr; run++)
		for (size_t i = 0; i < runs[run].nr_files; i++)
			add_file(&merged, runs[run].files[i], run);
	add_up_trees(&merged);
	return merged;
}

struct merged merge_run(const struct run *run)
{
	return merge_runs(run, 1);
}

static struct merged keep_apart(const struct results *results)
{
	struct merged merged = { .apart = true };

	for (size_t i = 0; i < results->nr; i++)
		add_file(&merged, &results->files[i], 0);
	add_up_trees(&merged);
	return merged;
}

struct merged merge(const struct results *results, bool apart)
{
	struct merged merged;
	struct runs runs;

	if (apart)
		return keep_apart(results);
	runs = list_runs(results);
	merged = merge_runs(runs.items, runs.nr);
	runs_free(&runs);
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

static void free_tree(struct tree *tree)
{
	for (size_t i = 0; i < tree->nr_threads; i++)
		free(tree->members[i].parts);
	free(tree->members);
	free_branch(tree->root);
	free(tree);
}

void merged_free(struct merged *merged)
{
	tdestroy(merged->tree_index, keep);
	tdestroy(merged->tally_index, keep);
	for (size_t i = 0; i < merged->nr_trees; i++)
		free_tree(merged->trees[i]);
	for (size_t i = 0; i < merged->nr_tallies; i++)
		free(merged->tallies[i]);
	free(merged->trees);
	free(merged->tallies);
}
