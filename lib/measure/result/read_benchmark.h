/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Reads a benchmark's record without making a tree of its counts, which takes five times their text. */
#ifndef UPMC_RESULT_READ_BENCHMARK_H
#define UPMC_RESULT_READ_BENCHMARK_H

#include "result/stream.h"

/*
 * As upmc_stream_value(), but the member "counts" of each series becomes a string of packed
 * uint64_t. It becomes true if it is no array, and false if it holds anything but counts.
 */
json_t *upmc_read_benchmark(struct upmc_stream *stream);

#endif /* UPMC_RESULT_READ_BENCHMARK_H */
