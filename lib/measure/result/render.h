/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* A table of benchmarks that is printed while they finish. */
#ifndef UPMC_RESULT_RENDER_H
#define UPMC_RESULT_RENDER_H

#include <upmc/result.h>

#include "text/benchmarks.h"

/* Prints one more benchmark of @result under those @printed, which starts zeroed. Wider columns get their headings anew. */
int upmc_stream_benchmark(struct upmc_benchmark_table *printed, FILE *file,
			  const struct upmc_result *result, const struct upmc_benchmark *benchmark);

#endif /* UPMC_RESULT_RENDER_H */
