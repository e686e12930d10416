/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Parts of a result in the forms that both the library and the tool print. */
#ifndef UPMC_RESULT_RENDER_H
#define UPMC_RESULT_RENDER_H

#include <upmc/result.h>

#include "text/table.h"

/* The share of a benchmark's CPU time that its events did not count, in percent; 0 if it is small. */
double upmc_uncounted_percent(const struct upmc_benchmark *benchmark);

/* A further column, which has a cell for each metric of each benchmark. */
struct upmc_extra_column {
	const char *heading;
	void (*add_cell)(const struct upmc_extra_column *column, struct upmc_table *table,
			 const struct upmc_benchmark *benchmark, const struct upmc_metric *metric);
};

/* Fills an empty @table with what upmc_bench_print() prints, and @extra unless that is NULL. */
void upmc_tabulate_benchmarks(struct upmc_table *table,
			      const struct upmc_benchmark *const *benchmarks, size_t n,
			      const struct upmc_extra_column *extra);

/* Prints one more benchmark of @table, which starts empty. Wider columns get their headings anew. */
int upmc_stream_benchmark(struct upmc_table *table, FILE *file,
			  const struct upmc_benchmark *benchmark);

#endif /* UPMC_RESULT_RENDER_H */
