/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Rows for programs, with the same keys as CSV and as JSON. */
#ifndef UPMC_TOOL_ROWS_H
#define UPMC_TOOL_ROWS_H

#include "output.h"

struct rows {
	const char *const *keys;
	size_t nr_keys;
	struct upmc_table table; /* for CSV, which is streamed */
	json_t *array; /* for JSON */
};

/* The first @nr_texts keys hold text, and the others numbers. */
struct rows rows_start(const char *const *keys, size_t nr_keys, size_t nr_texts);

/* These release the object. JSON output is @document with the member "rows" added. */
void rows_add(struct rows *rows, json_t *row);
void rows_finish(struct rows *rows, json_t *document);

#endif /* UPMC_TOOL_ROWS_H */
