/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* A table of benchmarks that is printed while they finish. */
#ifndef UPMC_RESULT_RENDER_H
#define UPMC_RESULT_RENDER_H

#include <upmc/result.h>

#include "text/table.h"

/* Prints one more benchmark of @table, which starts empty. Wider columns get their headings anew. */
int upmc_stream_benchmark(struct upmc_table *table, FILE *file,
			  const struct upmc_benchmark *benchmark);

#endif /* UPMC_RESULT_RENDER_H */
