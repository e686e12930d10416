/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Building a result, which owns all the memory that it points to. */
#ifndef UPMC_RESULT_RESULT_H
#define UPMC_RESULT_RESULT_H

#include <upmc/result.h>

#define UPMC_RESULT_FORMAT "upmc-result"

/* The quantities of a benchmark or a thread are time, and then the events. */
#define UPMC_MAX_QUANTITIES (1 + UPMC_MAX_EVENTS)

/* Adds @item to a list, given the address of its last link, and moves that on. */
#define upmc_append(tail, item)         \
	do {                            \
		*(tail) = (item);       \
		(tail) = &(item)->next; \
	} while (0)

/* These return NULL without memory. upmc_result_check() then fails, however much later. */
struct upmc_result *upmc_result_new(void);
void *upmc_result_alloc(struct upmc_result *result, size_t n, size_t size);
const char *upmc_result_text(struct upmc_result *result, const char *text);
struct upmc_pair *upmc_result_pair(struct upmc_result *result, const char *key, const char *value);
const struct upmc_pair *upmc_result_pairs(struct upmc_result *result, const struct upmc_pair *list);
int upmc_result_check(const struct upmc_result *result);

/* Adds @benchmark to the end of the list, without walking all of it each time. */
void upmc_result_link_benchmark(struct upmc_result *result, struct upmc_benchmark *benchmark);

/* Adds @series, which may be NULL, to the end of those of @benchmark. */
void upmc_benchmark_link_series(struct upmc_benchmark *benchmark, const struct upmc_metric *series);

/* Fails unless a result can hold @name as the name of a @what. */
int upmc_check_name(const char *what, const char *name);

/* As upmc_result_write(), but without waiting for the disk. */
int upmc_result_write_unsynced(const struct upmc_result *result, const char *path);

/* Adds a benchmark to a file that holds only benchmarks, without writing the earlier ones again. */
int upmc_result_append(const struct upmc_benchmark *benchmark, const char *path);

/* Orders two uint64_t, for qsort() and tsearch(). */
int upmc_compare_counts(const void *a, const void *b);

/* Works out the rest of @series from its counts, its overhead and its member @switched. */
void upmc_series_summarise(struct upmc_result *result, struct upmc_metric *series, uint64_t batch);

/* Sorts @n samples per call, at least one, and makes them and their figures those of @series. */
void upmc_series_set_samples(struct upmc_metric *series, double *samples, size_t n);

#endif /* UPMC_RESULT_RESULT_H */
