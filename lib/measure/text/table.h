/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Tables, printed aligned or as CSV, with every cell escaped. Start from a zeroed table, add all
 * columns, then the cells row by row. Running out of memory shows when the table is printed.
 */
#ifndef UPMC_TEXT_TABLE_H
#define UPMC_TEXT_TABLE_H

#include <stdbool.h>
#include <stdio.h>

enum upmc_column_kind {
	UPMC_COLUMN_TEXT, /* aligned left, and never a formula in CSV */
	UPMC_COLUMN_NUMBER, /* aligned right */
	UPMC_COLUMN_FIGURE, /* a number and perhaps its unit: aligned at the point, in groups of digits */
};

/* This stands before a figure that is an upper bound, in the place of a sign. */
#define UPMC_AT_MOST "<="

struct upmc_table_column {
	enum upmc_column_kind kind;
	size_t width;
	size_t tail; /* the part of @width that follows the whole part of a figure */
};

struct upmc_table {
	struct upmc_table_column *columns;
	size_t nr_columns;
	char *cells; /* packed one after the other; the headings come first */
	size_t size;
	size_t capacity;
	bool continued; /* the headings have been printed */
	bool failed; /* memory ran out */
};

void upmc_table_column(struct upmc_table *table, enum upmc_column_kind kind, const char *format,
		       ...) __attribute__((format(printf, 3, 4)));
void upmc_table_cell(struct upmc_table *table, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* Adds a figure whose text does not tell its @value, since it is in some unit. */
void upmc_table_value(struct upmc_table *table, double value, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* Adds a bar that fills @share of its cell, from 0 to 1. A format that cannot draw shows @text. */
void upmc_table_bar(struct upmc_table *table, double share, const char *text);

/* Begins a row that is @depth levels down in a tree. Its text is @name after an indent. */
void upmc_table_nested(struct upmc_table *table, unsigned int depth, const char *name);

#define UPMC_INDENT 2 /* the spaces for each level */

static inline void upmc_table_blank(struct upmc_table *table)
{
	upmc_table_cell(table, "%s", "");
}

/* What a cell's text stands for, for a format that can draw or sort. */
struct upmc_meaning {
	double value; /* a figure's value or a bar's share; NAN if the text says all */
	unsigned int depth;
	bool is_bar;
};

struct upmc_cell {
	const char *text;
	struct upmc_meaning meaning;
	size_t column;
	size_t row;
	bool is_heading;
	bool ends_row;
};

/* Moves @cell, which starts zeroed, on to the next one. Returns false after the last. */
bool upmc_table_next(const struct upmc_table *table, struct upmc_cell *cell);

#define UPMC_FIGURE_SIZE 96

/* Gives @figure with its digits in groups. It may be in @buffer. */
const char *upmc_group_digits(const char *figure, char buffer[UPMC_FIGURE_SIZE]);

/* Gives a cell's text as people see it, with a figure's digits in groups. It may be in @buffer. */
const char *upmc_table_text(const struct upmc_table *table, const struct upmc_cell *cell,
			    char buffer[UPMC_FIGURE_SIZE]);

/* Widens the columns to fit the cells, as printing does. */
void upmc_table_measure(struct upmc_table *table);

/*
 * These print the rows added since the last call and forget them, so a table can be streamed.
 * The headings are printed once. An aligned table leaves them out if all are empty. They return 0
 * or -ENOMEM, and set no error message. Write errors are left in @file.
 */
int upmc_table_print(struct upmc_table *table, FILE *file);
int upmc_table_print_csv(struct upmc_table *table, FILE *file);

void upmc_table_free(struct upmc_table *table);

#endif /* UPMC_TEXT_TABLE_H */
