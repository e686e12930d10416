/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* A result file that grows as benchmarks finish, and has a flaw until the last one has. */
#ifndef UPMC_BENCH_GROWING_H
#define UPMC_BENCH_GROWING_H

#include <upmc/result.h>

#include "result/file.h"

/* One that is all zeros takes everything, and writes nothing. */
struct upmc_growing_file {
	char *path; /* absolute, if it is of the kind UPMC_OUTPUT_FILE */
	enum upmc_output_kind kind;
	char *written; /* where the benchmarks are, which may be beside @path; or NULL */
	bool has_all; /* that file holds every benchmark so far */
};

/* @given is as for upmc_result_path(). After a failure too, @file must be closed. */
int upmc_growing_open(struct upmc_growing_file *file, const char *given);

/* Opens a new file in @folder, unless @other is there already. */
int upmc_growing_open_copy(struct upmc_growing_file *file, const char *folder,
			   const struct upmc_growing_file *other);

/* Adds the last @benchmark of @result. */
void upmc_growing_add(struct upmc_growing_file *file, const struct upmc_result *result,
		      const struct upmc_benchmark *benchmark);

/* Writes all of @result. If it was @cut_short, the flaw stays. */
int upmc_growing_save(struct upmc_growing_file *file, const struct upmc_result *result,
		      bool cut_short);

void upmc_growing_close(struct upmc_growing_file *file);

#define UPMC_FLAW_CUT_SHORT "ended before all of its benchmarks had"

#endif /* UPMC_BENCH_GROWING_H */
