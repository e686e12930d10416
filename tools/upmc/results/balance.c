// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * A row is shared by all that ran it or a region around it, so a thread that got none of the work
 * counts as zero. Threads wait only for those of their own run. So each run has its own busiest
 * thread and its own mean, and both are added up over the runs. The same goes for ranks.
 */
#include <math.h>
#include <sys/param.h>

#include "util.h"
#include "results/balance.h"

/* The threads, or the ranks, that share the row which is being visited. */
struct sharers {
	const struct tree *tree;
	bool are_ranks;
	uint32_t *parts; /* for each of them, how many it has in this row and those around it */
	uint32_t *in_run; /* for each run, how many of them have any */
};

/* A rank goes by the position of its first thread. */
static size_t sharer_of(const struct sharers *sharers, const struct part *part)
{
	if (sharers->are_ranks)
		return sharers->tree->members[part->member].first_in_rank;
	return part->member;
}

static size_t run_of(const struct sharers *sharers, const struct part *part)
{
	return sharers->tree->members[part->member].run;
}

static void enter(struct sharers *sharers, const struct branch *branch)
{
	for (const struct part *part = branch->parts; part; part = part->next) {
		uint32_t *parts = &sharers->parts[sharer_of(sharers, part)];

		if (!*parts)
			sharers->in_run[run_of(sharers, part)]++;
		*parts += 1;
	}
}

static void leave(struct sharers *sharers, const struct branch *branch)
{
	for (const struct part *part = branch->parts; part; part = part->next) {
		uint32_t *parts = &sharers->parts[sharer_of(sharers, part)];

		*parts -= 1;
		if (!*parts)
			sharers->in_run[run_of(sharers, part)]--;
	}
}

struct load {
	uint64_t most, total;
};

/* Adds up the parts of one run, from *@next on, and moves that past them. */
static struct load load_of_run(const struct sharers *sharers, const struct part **next,
			       size_t quantity)
{
	size_t run = run_of(sharers, *next), sharer = sharer_of(sharers, *next);
	const struct part *part;
	struct load load = { 0 };
	uint64_t of_sharer = 0;

	for (part = *next; part && run_of(sharers, part) == run; part = part->next) {
		if (sharer_of(sharers, part) != sharer)
			of_sharer = 0;
		sharer = sharer_of(sharers, part);
		of_sharer += part_total(part, quantity);
		load.total += part_total(part, quantity);
		load.most = MAX(load.most, of_sharer);
	}
	*next = part;
	return load;
}

static double imbalance(const struct sharers *sharers, const struct branch *branch, size_t quantity)
{
	double excess = 0, mean = 0;

	for (const struct part *part = branch->parts; part;) {
		uint32_t nr = sharers->in_run[run_of(sharers, part)];
		struct load load = load_of_run(sharers, &part, quantity);

		if (nr < 2)
			continue;
		excess += ((double)load.most * nr - (double)load.total) / nr;
		mean += (double)load.total / nr;
	}
	if (mean == 0)
		return NAN;
	return 100 * excess / mean;
}

static bool is_shared(const struct sharers *sharers, const struct branch *branch)
{
	for (const struct part *part = branch->parts; part; part = part->next)
		if (sharers->in_run[run_of(sharers, part)] > 1)
			return true;
	return false;
}

static void visit(struct tree *tree, struct branch *branch, struct sharers *threads,
		  struct sharers *ranks)
{
	enter(threads, branch);
	enter(ranks, branch);
	if (is_shared(ranks, branch))
		tree->has_ranks = true;
	if (is_shared(threads, branch)) {
		branch->balance = must(calloc(tree->nr_quantities, sizeof(*branch->balance)));
		for (size_t i = 0; i < tree->nr_quantities; i++) {
			branch->balance[i].of_threads = imbalance(threads, branch, i);
			branch->balance[i].of_ranks = imbalance(ranks, branch, i);
		}
	}
	for (size_t i = 0; i < branch->nr_children; i++)
		visit(tree, branch->children[i], threads, ranks);
	leave(threads, branch);
	leave(ranks, branch);
}

static struct sharers new_sharers(const struct tree *tree, bool are_ranks)
{
	size_t nr_runs = tree->members[tree->nr_threads - 1].run + 1;

	return (struct sharers){ .tree = tree,
				 .are_ranks = are_ranks,
				 .parts = must(calloc(tree->nr_threads, sizeof(uint32_t))),
				 .in_run = must(calloc(nr_runs, sizeof(uint32_t))) };
}

static void free_sharers(struct sharers *sharers)
{
	free(sharers->parts);
	free(sharers->in_run);
}

void find_balance(struct tree *tree)
{
	struct sharers threads = new_sharers(tree, false), ranks = new_sharers(tree, true);

	visit(tree, tree->root, &threads, &ranks);
	free_sharers(&threads);
	free_sharers(&ranks);
}
