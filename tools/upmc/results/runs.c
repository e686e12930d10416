// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <math.h>
#include <string.h>

#include "util.h"
#include "results/lineage.h"
#include "results/runs.h"

const char *program_of(const struct run *run)
{
	return condition(run->files[0], "program");
}

enum content content_of_run(const struct run *run)
{
	return content_of(run->files[0]);
}

static int by_program(const struct run *a, const struct run *b)
{
	if (content_of_run(a) != content_of_run(b))
		return ORDER(content_of_run(a), content_of_run(b));
	return strcmp(program_of(a), program_of(b));
}

bool same_program(const struct run *a, const struct run *b)
{
	return by_program(a, b) == 0;
}

/* The dates of copied files have whole seconds, within which process IDs tell the order. */
static int by_age(const struct result_file *a, const struct result_file *b)
{
	int64_t first = condition_number(a, "pid"), second = condition_number(b, "pid");

	if (a->written != b->written)
		return ORDER(a->written, b->written);
	if (first != second)
		return ORDER(first, second);
	return ORDER(a, b);
}

static int by_place_in_run(const void *first, const void *second)
{
	const struct result_file *a = *(const struct result_file *const *)first;
	const struct result_file *b = *(const struct result_file *const *)second;
	bool a_is_child = condition_number(a, "parent"), b_is_child = condition_number(b, "parent");

	if (rank_of(a) != rank_of(b))
		return ORDER(rank_of(a), rank_of(b));
	if (a_is_child != b_is_child)
		return ORDER(a_is_child, b_is_child);
	/* A parent that waits for its children writes last. */
	return by_age(b, a);
}

static void add_file(struct run *run, const struct result_file *file)
{
	run->files = grow(run->files, run->nr_files, sizeof(const struct result_file *));
	run->files[run->nr_files++] = file;
}

static void order_files(struct run *run)
{
	qsort(run->files, run->nr_files, sizeof(const struct result_file *), by_place_in_run);
	run->nr_ranks = 1;
	for (size_t i = 1; i < run->nr_files; i++)
		if (rank_of(run->files[i]) != rank_of(run->files[i - 1]))
			run->nr_ranks++;
}

static struct runs list_lineages(const struct results *results)
{
	size_t *numbers = number_lineages(results);
	struct runs runs = { .items = must(calloc(results->nr + 1, sizeof(*runs.items))) };

	for (size_t i = 0; i < results->nr; i++) {
		if (numbers[i] == runs.nr)
			runs.nr++;
		add_file(&runs.items[numbers[i]], &results->files[i]);
	}
	for (size_t i = 0; i < runs.nr; i++)
		order_files(&runs.items[i]);
	free(numbers);
	return runs;
}

static int by_program_and_rank(const struct run *a, const struct run *b)
{
	if (!same_program(a, b))
		return by_program(a, b);
	return ORDER(rank_of(a->files[0]), rank_of(b->files[0]));
}

static int by_rank_and_age(const void *first, const void *second)
{
	const struct run *a = *(const struct run *const *)first;
	const struct run *b = *(const struct run *const *)second;

	if (by_program_and_rank(a, b))
		return by_program_and_rank(a, b);
	return by_age(a->files[0], b->files[0]);
}

/* The runs of one rank of a program, from the oldest on. */
struct rank {
	struct run **runs;
	size_t nr;
};

static struct run *nearest_in_time(const struct rank *rank, double time)
{
	struct run *nearest = rank->runs[0];

	for (size_t i = 1; i < rank->nr; i++) {
		if (fabs(rank->runs[i]->files[0]->written - time) <
		    fabs(nearest->files[0]->written - time))
			nearest = rank->runs[i];
	}
	return nearest;
}

/* Moves the files of each run of @other into a run of @lowest, which takes one of each rank. */
static void join_rank(const struct rank *lowest, const struct rank *other)
{
	for (size_t i = 0; i < other->nr; i++) {
		struct run *from = other->runs[i], *to;

		if (other->nr == lowest->nr)
			to = lowest->runs[i];
		else
			to = nearest_in_time(lowest, from->files[0]->written);
		if (rank_of(to->files[to->nr_files - 1]) == rank_of(from->files[0]))
			continue;
		for (size_t j = 0; j < from->nr_files; j++)
			add_file(to, from->files[j]);
		to->nr_ranks++;
		free(from->files);
		from->files = NULL;
	}
}

/* Nothing that ranks inherit is particular to their run, so they are matched by their times. */
static void join_ranks(struct runs *runs)
{
	struct run **lone = must(calloc(runs->nr + 1, sizeof(struct run *)));
	struct rank lowest = { 0 }, rank;
	size_t nr = 0;

	for (struct run *run = runs->items; run < runs->items + runs->nr; run++)
		if (run->nr_ranks == 1 && upmc_pair_find(run->files[0]->result->conditions, "rank"))
			lone[nr++] = run;
	qsort(lone, nr, sizeof(struct run *), by_rank_and_age);
	for (size_t start = 0; start < nr; start += rank.nr) {
		rank = (struct rank){ lone + start, 1 };
		while (start + rank.nr < nr &&
		       !by_program_and_rank(rank.runs[0], rank.runs[rank.nr]))
			rank.nr++;
		if (lowest.nr && same_program(lowest.runs[0], rank.runs[0]))
			join_rank(&lowest, &rank);
		else
			lowest = rank;
	}
	free(lone);
}

/* What a child takes after it has noted its CPU time, to write its file and to exit, is no work. */
#define CHILD_EXIT_NS 2e6

static void add_up_cpu_time(struct run *run)
{
	double in_files = 0, with_children = 0;

	for (size_t i = 0; i < run->nr_files; i++) {
		const struct result_file *file = run->files[i];
		double of_process = (double)condition_number(file, "cpu_ns");

		for (const struct upmc_thread *thread = file->result->threads; thread;
		     thread = thread->next)
			run->counted_ns += (double)thread->cpu_ns;
		in_files += of_process;
		if (condition_number(file, "parent"))
			with_children -= CHILD_EXIT_NS;
		else
			with_children +=
				of_process + (double)condition_number(file, "children_cpu_ns");
	}
	run->uncounted_ns = fmax(fmax(in_files, with_children) - run->counted_ns, 0);
}

struct runs list_runs(const struct results *results)
{
	struct runs runs = list_lineages(results);
	size_t kept = 0;

	join_ranks(&runs);
	for (size_t i = 0; i < runs.nr; i++)
		if (runs.items[i].files)
			runs.items[kept++] = runs.items[i];
	runs.nr = kept;
	for (size_t i = 0; i < runs.nr; i++)
		add_up_cpu_time(&runs.items[i]);
	return runs;
}

void runs_free(struct runs *runs)
{
	for (size_t i = 0; i < runs->nr; i++)
		free(runs->items[i].files);
	free(runs->items);
}

static int by_program_and_age(const void *first, const void *second)
{
	const struct run *a = *(const struct run *const *)first;
	const struct run *b = *(const struct run *const *)second;

	if (!same_program(a, b))
		return by_program(a, b);
	return by_age(a->files[0], b->files[0]);
}

const struct run **runs_in_order(const struct runs *runs)
{
	const struct run **ordered = must(calloc(runs->nr + 1, sizeof(const struct run *)));

	for (size_t i = 0; i < runs->nr; i++)
		ordered[i] = &runs->items[i];
	qsort(ordered, runs->nr, sizeof(const struct run *), by_program_and_age);
	return ordered;
}

size_t count_runs(const struct results *results)
{
	struct runs runs = list_runs(results);
	const struct run **ordered = runs_in_order(&runs);
	size_t most = 1, nr = 1;

	for (size_t i = 1; i < runs.nr; i++) {
		if (same_program(ordered[i - 1], ordered[i]))
			nr++;
		else
			nr = 1;
		if (nr > most && content_of_run(ordered[i]) == CONTENT_REGIONS)
			most = nr;
	}
	free(ordered);
	runs_free(&runs);
	return most;
}

void keep_latest(struct results *results)
{
	bool *unwanted = must(calloc(results->nr + 1, sizeof(*unwanted)));
	struct runs runs = list_runs(results);
	const struct run **ordered = runs_in_order(&runs);

	for (size_t i = 0; i + 1 < runs.nr; i++) {
		if (!same_program(ordered[i], ordered[i + 1]))
			continue;
		for (size_t j = 0; j < ordered[i]->nr_files; j++)
			unwanted[ordered[i]->files[j] - results->files] = true;
	}
	free(ordered);
	runs_free(&runs);
	results_drop(results, unwanted);
	free(unwanted);
}
