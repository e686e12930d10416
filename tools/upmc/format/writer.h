/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* An output format. Each has one file here, and prints to standard output. */
#ifndef UPMC_TOOL_FORMAT_WRITER_H
#define UPMC_TOOL_FORMAT_WRITER_H

#include "output.h"

struct writer {
	const char *option; /* that chooses it, or NULL for the default */
	const char *help;

	/* Calls the form that suits this format. */
	int (*take)(const struct forms *forms, const void *arg);

	/* The rest are optional. What a format has no function for is left out. */
	void (*begin)(struct rows *rows);
	void (*add)(struct rows *rows, json_t *row);
	void (*add_sum)(struct rows *rows, json_t *row);
	void (*flush)(struct rows *rows);

	void (*table)(struct upmc_table *table);
	void (*line)(const char *text);
	void (*heading)(const char *text); /* without this, a heading is a line */
	void (*fold)(const char *summary);
	void (*unfold)(void);
	void (*chart)(const json_t *chart);
	void (*stack)(const char *const *names, size_t nr, uint64_t count);

	/* A format with a document gathers its members, and prints them at the end. */
	void (*members)(json_t *object);
	void (*finish)(void);
};

/* cells.c: for formats with columns. These put the headings and a row into @rows->table. */
void add_headings(struct rows *rows, const struct column *columns, bool padded);
void add_cells(struct rows *rows, const struct column *columns, const json_t *row,
	       int child_indent);

/* For formats that print rows as they print any other table. */
void begin_table(struct rows *rows);
void add_table_row(struct rows *rows, json_t *row);

/* escape.c: calls @put with each byte of @text as a terminal would be shown it. */
void put_each_byte(const char *text, void (*put)(char c));

#endif /* UPMC_TOOL_FORMAT_WRITER_H */
