/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Results go to standard output in the chosen format, and errors to standard error. */
#ifndef UPMC_TOOL_OUTPUT_H
#define UPMC_TOOL_OUTPUT_H

#include <jansson.h>

#include "../../lib/text/escape.h"
#include "../../lib/text/table.h"

enum output_format {
	OUTPUT_TABLE,
	OUTPUT_JSON,
	OUTPUT_CSV,
};

extern enum output_format output_format;
extern const char *command_name; /* NULL until a command runs */

/* These print one escaped line, "upmc COMMAND: ...". %m works. */
void print_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
void print_usage_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define fail(...) (print_error(__VA_ARGS__), EXIT_FAILURE)
#define usage_error(...) (print_usage_error(__VA_ARGS__), EXIT_USAGE)

/* Returns @pointer, or ends the program if it is NULL. Jansson's own allocations do the same. */
void *must(void *pointer) __attribute__((returns_nonnull));

/* Prints the new rows, aligned or with --csv as CSV. The caller frees the table. */
void print_table(struct upmc_table *table);

/* A JSON string of any bytes, escaped only if they are not UTF-8; null for NULL. */
json_t *json_text(const char *text);

/* These print @object and release it, after adding "version" unless it has one. */
void print_json(json_t *object);
void print_json_line(json_t *object); /* on one line and at once, for streams */

#endif /* UPMC_TOOL_OUTPUT_H */
