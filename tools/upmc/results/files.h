/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The result files that a command's operands name. */
#ifndef UPMC_TOOL_RESULTS_H
#define UPMC_TOOL_RESULTS_H

#include <upmc/result.h>

/* What a benchmark or a thread measures: time, and then the events. */
#define MAX_QUANTITIES (1 + UPMC_MAX_EVENTS)

struct result_file {
	char *path;
	struct upmc_result *result;
	double written; /* in seconds since 1970 */
};

struct results {
	struct result_file *files;
	size_t nr;
};

/* Adds a file, standard input for "-", or a folder's *.json. Prints the error if it fails. */
bool results_add(struct results *results, const char *path);
/* The same, but a folder that has only subfolders stands for those. */
bool results_add_nested(struct results *results, const char *path);
void results_take(struct results *results, const char *name, struct upmc_result *result);
/* Frees the files whose flag in @unwanted is set. */
void results_drop(struct results *results, const bool *unwanted);
void results_free(struct results *results);

/* What a file was made for. Files of different kinds are never parts of one run. */
enum content {
	CONTENT_REGIONS, /* or counters and timers */
	CONTENT_BENCHMARKS,
	CONTENT_PROFILE, /* see profile.h */
};

enum content content_of(const struct result_file *file);
bool holds_benchmarks(const struct results *results);

/* Gives a condition of @file, or "unknown". */
const char *condition(const struct result_file *file, const char *key);

/* Gives a condition that is a number, or 0. */
int64_t condition_number(const struct result_file *file, const char *key);
int32_t rank_of(const struct result_file *file);

/* Whether it is known on which core types the work of @file ran, and whether on several. */
bool has_core_type(const struct result_file *file);
bool mixes_core_types(const struct result_file *file);

/* Gives "architecture" or "cpu" if that condition differs, or NULL. */
const char *processor_difference(const struct result_file *a, const struct result_file *b);

/*
 * Gives the key of a condition that makes these different machines, or NULL. An unknown core type
 * differs from none.
 */
const char *machine_difference(const struct result_file *a, const struct result_file *b);

/* Gives the name of time, an event or a metric as results hold it. The caller frees it. */
char *clean_name(const char *typed);

#endif /* UPMC_TOOL_RESULTS_H */
