// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include "util.h"
#include "results/runs.h"

/* A file, with what decides its run. */
struct process {
	struct result_file *file;
	const char *program;
	long rank, pid, parent;
	bool has_benchmarks, latest;
};

static long number(const struct result_file *file, const char *key)
{
	return strtol(condition(file, key), NULL, 10);
}

static int by_program(const struct process *a, const struct process *b)
{
	return a->has_benchmarks - b->has_benchmarks ?: strcmp(a->program, b->program);
}

/* Children come last, and within a rank the newest comes first. */
static int by_place(const void *first, const void *second)
{
	const struct process *a = first, *b = second;

	return !!a->parent - !!b->parent			 ?:
		       by_program(a, b)				 ?:
		       (a->rank > b->rank) - (a->rank < b->rank) ?:
		       (a->file->written < b->file->written) - (a->file->written > b->file->written) ?:
		       (a->pid < b->pid) - (a->pid > b->pid);
}

static struct process *list_processes(const struct results *results)
{
	struct process *all = must(calloc(results->nr + 1, sizeof(*all)));

	for (size_t i = 0; i < results->nr; i++) {
		struct result_file *file = &results->files[i];

		all[i] = (struct process){ file,
					   condition(file, "program"),
					   number(file, "rank"),
					   number(file, "pid"),
					   number(file, "parent"),
					   file->result->benchmarks,
					   false };
	}
	qsort(all, results->nr, sizeof(*all), by_place);
	return all;
}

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

/* An earlier run may have had more ranks. Their files are nearer in time to that run's first rank. */
static void mark_latest(struct process *all)
{
	struct process *process = all;
	double cutoff = 0;

	for (; process->file && !process->parent; process++) {
		if (process == all || by_program(process - 1, process))
			cutoff = same_rank(process, process + 1) ?
					 (process[0].file->written + process[1].file->written) / 2 :
					 0;
		process->latest = (process == all || !same_rank(process - 1, process)) &&
				  process->file->written >= cutoff;
	}
	for (bool changed = true; changed;) {
		changed = false;
		for (struct process *child = process; child->file; child++)
			for (const struct process *parent = all; !child->latest && parent->file;
			     parent++)
				if (parent->latest && parent->pid == child->parent &&
				    parent->rank == child->rank)
					changed = child->latest = true;
	}
}

void keep_latest(struct results *results)
{
	struct process *all = list_processes(results);
	size_t kept = 0;

	mark_latest(all);
	for (const struct process *process = all; process->file; process++) {
		if (process->latest || all->parent)
			continue;
		free(process->file->path);
		upmc_result_free(process->file->result);
		process->file->result = NULL;
	}
	for (size_t i = 0; i < results->nr; i++)
		if (results->files[i].result)
			results->files[kept++] = results->files[i];
	results->nr = kept;
	free(all);
}
