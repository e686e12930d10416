/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * How a command gives its results. It makes rows, which are JSON objects, and describes their
 * layout; the writer of the chosen format prints them. A writer leaves out what its format has no
 * place for. A result that has quite another shape in some formats is offered in each of its
 * forms, and the writer takes one. So a command never asks which format it is.
 */
#ifndef UPMC_TOOL_OUTPUT_H
#define UPMC_TOOL_OUTPUT_H

#include <jansson.h>
#include <stdint.h>

#include "row.h"
#include "text/table.h"
#include "util.h"

struct column {
	const char *heading; /* NULL ends a list of columns */
	enum upmc_column_kind kind;
	const char *key; /* the row's member that it shows */
	/* Adds the cell. Without this, the member is shown as it is. */
	void (*show)(struct upmc_table *table, const json_t *row, const struct column *column);
	int width; /* its least width, since a table cannot widen the rows that it has printed */
	unsigned int index; /* for @show, where the member is an array */
};

/* A column of CSV that is headed by its key. */
#define CSV_TEXT(name)                                  \
	{                                               \
		(name), UPMC_COLUMN_TEXT, .key = (name) \
	}
#define CSV_NUMBER(name)                                  \
	{                                                 \
		(name), UPMC_COLUMN_NUMBER, .key = (name) \
	}

/* Adds a number or a text as it is, and anything else as an empty cell. */
void add_value(struct upmc_table *table, const json_t *value);

/* Where rows go in each format. A format that has NULL here leaves them out. */
struct layout {
	const struct column *table;
	const struct column *csv;
	const char *json; /* the document's member that lists them */
	bool json_lines; /* instead, each row is a document on a line of its own */
	bool streamed; /* the list may be too long to keep; a document has at most one such */
	const char *children; /* a member that holds further rows, which follow their parent */
};

struct rows {
	const struct layout *layout;
	/* The writer's own. */
	struct upmc_table table;
	json_t *array;
};

void rows_begin(struct rows *rows, const struct layout *layout);
void rows_add(struct rows *rows, json_t *row); /* releases @row */
void rows_add_sum(struct rows *rows, json_t *row); /* likewise; programs add up for themselves */
void rows_flush(struct rows *rows); /* prints those added so far, if the format can */
void rows_end(struct rows *rows);
void rows_discard(struct rows *rows); /* ends them, and prints no more */

/* These are for people alone. output_table() frees @table. */
void output_table(struct upmc_table *table);
void output_line(const char *format, ...) __attribute__((format(printf, 1, 2)));
void output_gap(void);
void output_heading(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* A heading for output that is read apart from its command line. Plain text has none. */
void output_title(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* What comes between these two is hidden behind a summary, in a comment. That is never users' text. */
void output_fold(const char *format, ...) __attribute__((format(printf, 1, 2)));
void output_unfold(void);

/*
 * Draws and releases @chart. It has a "title", and one of these arrays:
 *   "curves"     a "name" and "points", each of which is [x, y]
 *   "histogram"  the samples
 *   "intervals"  a "name", a "value" from "low" to "high", and a "verdict": -1 better, 0 or 1 worse
 *   "boxes"      a "name", a "depth", an "amount" as text, and the "start" and the "share" of the
 *                whole width
 * With curves and a histogram, "quantity" names what the ys or the samples count.
 */
void output_chart(json_t *chart);

/* Gives the count of a call path, without that of the paths within it. */
void output_stack(const char *const *names, size_t nr, uint64_t count);

/* Adds the members of @object, which it releases, to the document that ends the output. */
void output_members(json_t *object);

/* Adds a copy of @row to the array *@list, which starts as NULL, unless there is no document. */
void output_keep(json_t **list, const json_t *row);

/* The forms of one result. Each function outputs it, and returns the exit status. */
struct forms {
	int (*text)(const void *arg); /* lines and tables, for people */
	int (*terminal)(const void *arg); /* optional: in place of @text on a terminal */
	int (*charts)(const void *arg); /* optional: in place of @text where charts can be drawn */
	int (*comment)(const void *arg); /* optional: in place of @text on a pull request */
	int (*records)(const void *arg); /* rows, for programs */
	int (*stacks)(const void *arg); /* for a command that takes --folded */
};

/* Calls the one function that suits the format, and returns what that does. */
int output_offer(const struct forms *forms, const void *arg);

/* A command's description names those beyond the first two that it takes. */
extern const struct writer table_writer, json_writer, csv_writer, markdown_writer, html_writer,
	folded_writer;

/* For main() and the options. The first returns 0 or an exit status. */
int output_choose(const struct writer *writer);
void output_finish(void);

#endif /* UPMC_TOOL_OUTPUT_H */
