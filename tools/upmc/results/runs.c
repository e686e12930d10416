// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include "util.h"
#include "results/runs.h"

/* A file, with what decides its run. A list of these ends with one that has no file. */
struct process {
	struct result_file *file;
	const char *program;
	long rank, pid;
	long parent; /* 0 unless it is a forked child */
	bool has_benchmarks;
	bool latest; /* it belongs to the last run of its program */
};

static long number(const struct result_file *file, const char *key)
{
	return strtol(condition(file, key), NULL, 10);
}

static int by_program(const struct process *a, const struct process *b)
{
	if (a->has_benchmarks != b->has_benchmarks)
		return a->has_benchmarks ? 1 : -1;
	return strcmp(a->program, b->program);
}

/* Children come last, and within a rank the newest comes first. */
static int by_place(const void *first, const void *second)
{
	const struct process *a = first, *b = second;

	if (a->parent && !b->parent)
		return 1;
	if (b->parent && !a->parent)
		return -1;
	if (by_program(a, b))
		return by_program(a, b);
	if (a->rank != b->rank)
		return ORDER(a->rank, b->rank);
	if (a->file->written != b->file->written)
		return ORDER(b->file->written, a->file->written);
	return ORDER(b->pid, a->pid);
}

static struct process *list_processes(const struct results *results)
{
	struct process *all = must(calloc(results->nr + 1, sizeof(*all)));

	for (size_t i = 0; i < results->nr; i++) {
		struct result_file *file = &results->files[i];

		all[i] = (struct process){
			.file = file,
			.program = condition(file, "program"),
			.rank = number(file, "rank"),
			.pid = number(file, "pid"),
			.parent = number(file, "parent"),
			.has_benchmarks = file->result->benchmarks,
		};
	}
	qsort(all, results->nr, sizeof(*all), by_place);
	return all;
}

/* Whether @b is another run of the same program and rank as @a. */
static bool same_rank(const struct process *a, const struct process *b)
{
	return b->file && !b->parent && !by_program(a, b) && a->rank == b->rank;
}

size_t count_runs(const struct results *results)
{
	struct process *all = list_processes(results);
	size_t most = 1, runs = 1;

	for (const struct process *process = all; process->file && !process->parent; process++) {
		runs = same_rank(process, process + 1) ? runs + 1 : 1;
		if (runs > most && !process->has_benchmarks)
			most = runs;
	}
	free(all);
	return most;
}

/*
 * An earlier run may have had more ranks than the last, and then the newest file of such a rank is
 * still an old one. So the files of a program count as old up to the time halfway between the last
 * two runs of its first rank.
 */
static double end_of_old_runs(const struct process *first)
{
	if (!same_rank(first, first + 1))
		return 0;
	return (first[0].file->written + first[1].file->written) / 2;
}

static void mark_latest_ranks(struct process *all)
{
	const struct process *previous = NULL;
	double cutoff = 0;

	for (struct process *process = all; process->file && !process->parent; process++) {
		bool newest_of_its_rank = !previous || !same_rank(previous, process);

		if (!previous || by_program(previous, process))
			cutoff = end_of_old_runs(process);
		process->latest = newest_of_its_rank && process->file->written >= cutoff;
		previous = process;
	}
}

static bool has_latest_parent(const struct process *all, const struct process *child)
{
	for (const struct process *parent = all; parent->file; parent++)
		if (parent->latest && parent->pid == child->parent && parent->rank == child->rank)
			return true;
	return false;
}

/* A child may have children of its own, so this goes on until it finds no more. */
static void mark_latest_children(struct process *all)
{
	bool found;

	do {
		found = false;
		for (struct process *child = all; child->file; child++) {
			if (!child->parent || child->latest || !has_latest_parent(all, child))
				continue;
			child->latest = true;
			found = true;
		}
	} while (found);
}

void keep_latest(struct results *results)
{
	struct process *all = list_processes(results);
	size_t kept = 0;

	/* If all files are of children, nothing tells their runs apart. */
	if (all[0].parent)
		goto out;
	mark_latest_ranks(all);
	mark_latest_children(all);
	for (const struct process *process = all; process->file; process++) {
		if (process->latest)
			continue;
		free(process->file->path);
		upmc_result_free(process->file->result);
		process->file->result = NULL;
	}
	for (size_t i = 0; i < results->nr; i++)
		if (results->files[i].result)
			results->files[kept++] = results->files[i];
	results->nr = kept;
out:
	free(all);
}
