/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Which files make up one run of a program: one for each of its ranks, and their forked children's. */
#ifndef UPMC_TOOL_RUNS_H
#define UPMC_TOOL_RUNS_H

#include "results/files.h"

struct run {
	/* By rank, and within a rank parents before children. The first speaks for the run. */
	const struct result_file **files;
	size_t nr_files;
	size_t nr_ranks; /* 1 without MPI */
	/* The CPU time of its threads with regions, and of its other threads and children; 0 if unknown. */
	double counted_ns, uncounted_ns;
};

/* They borrow from the results. A program's benchmarks and its regions make separate runs. */
struct runs {
	struct run *items;
	size_t nr;
};

struct runs list_runs(const struct results *results);
void runs_free(struct runs *runs);

const char *program_of(const struct run *run);
enum content content_of_run(const struct run *run);

/* Whether both are runs of one program, with the same kind of content. */
bool same_program(const struct run *a, const struct run *b);

/* Gives the runs program by program, each from its oldest on. The caller frees the array. */
const struct run **runs_in_order(const struct runs *runs);

/* The most runs of any program among the files of regions. */
size_t count_runs(const struct results *results);

/* Drops all but the last run of each program. */
void keep_latest(struct results *results);

#endif /* UPMC_TOOL_RUNS_H */
