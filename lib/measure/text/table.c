// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/error.h"
#include "text/escape.h"
#include "text/table.h"

#define GAP 2
/* A wider cell pushes the rest of its own row aside, rather than padding all the others. */
#define MAX_WIDTH 100

static bool reserve(struct upmc_table *table, size_t size)
{
	size_t capacity = 2 * (table->size + size);
	char *cells;

	if (table->size + size <= table->capacity)
		return true;
	cells = realloc(table->cells, capacity);
	if (!cells)
		return false;
	table->cells = cells;
	table->capacity = capacity;
	return true;
}

static __attribute__((format(printf, 2, 0))) void add(struct upmc_table *table, const char *format,
						      va_list args)
{
	char *text;
	int length = vasprintf(&text, format, args);

	if (length >= 0 && reserve(table, (size_t)length + 1))
		table->size = stpcpy(table->cells + table->size, text) + 1 - table->cells;
	else
		table->failed = true;
	if (length >= 0)
		free(text);
}

void upmc_table_column(struct upmc_table *table, enum upmc_column_kind kind, const char *format,
		       ...)
{
	struct upmc_table_column *columns =
		reallocarray(table->columns, table->nr_columns + 1, sizeof(*columns));
	va_list args;

	if (!columns) {
		table->failed = true;
		return;
	}
	table->columns = columns;
	columns[table->nr_columns++] = (struct upmc_table_column){ .kind = kind };
	va_start(args, format);
	add(table, format, args);
	va_end(args);
}

void upmc_table_cell(struct upmc_table *table, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	add(table, format, args);
	va_end(args);
}

const char *upmc_table_next(const struct upmc_table *table, const char *cell)
{
	size_t offset = cell ? cell - table->cells + strlen(cell) + 1 : 0;

	return offset < table->size ? table->cells + offset : NULL;
}

static int forget_rows(struct upmc_table *table)
{
	table->size = 0;
	table->continued = true;
	return 0;
}

/* The length of a figure's sign and whole part, or 0 for other text. */
static size_t whole_part(const char *cell)
{
	size_t sign = *cell == '+' || *cell == '-', digits = strspn(cell + sign, "0123456789");

	return digits ? sign + digits : 0;
}

/* Four digits are read at a glance, and stay as they are. */
const char *upmc_table_text(const struct upmc_table *table, size_t i, const char *cell,
			    char buffer[UPMC_FIGURE_SIZE])
{
	size_t left = whole_part(cell);
	char *out = buffer;

	if (table->columns[i % table->nr_columns].kind != UPMC_COLUMN_FIGURE ||
	    left - (*cell < '0') <= 4 || !left || strlen(cell) + left / 3 >= UPMC_FIGURE_SIZE)
		return cell;
	for (; left; left--) {
		*out++ = *cell++;
		if (left > 1 && left % 3 == 1 && cell[-1] >= '0')
			*out++ = ',';
	}
	stpcpy(out, cell);
	return buffer;
}

/* Gives the cell's width, and in *@tail what of it follows a figure's whole part. */
static size_t measure(const struct upmc_table *table, size_t i, const char *cell, size_t *tail)
{
	char buffer[UPMC_FIGURE_SIZE];

	if (table->columns[i % table->nr_columns].kind != UPMC_COLUMN_FIGURE)
		*tail = 0;
	else if (i < table->nr_columns && !table->continued)
		*tail = table->columns[i].tail;
	else
		*tail = whole_part(cell) ? upmc_put_text(NULL, cell + whole_part(cell)) : 0;
	return upmc_put_text(NULL, upmc_table_text(table, i, cell, buffer));
}

/* The first round finds the tails, and the second the widths with them. */
void upmc_table_measure(struct upmc_table *table)
{
	for (int round = 0; round < 2 && !table->failed; round++) {
		const char *cell = upmc_table_next(table, NULL);

		for (size_t i = 0; cell; i++, cell = upmc_table_next(table, cell)) {
			struct upmc_table_column *column = &table->columns[i % table->nr_columns];
			size_t tail, width = measure(table, i, cell, &tail);

			if (width > MAX_WIDTH)
				continue;
			column->tail = MAX(column->tail, tail);
			if (round)
				column->width = MAX(column->width, width + column->tail - tail);
		}
	}
}

int upmc_table_print(struct upmc_table *table, FILE *file)
{
	bool headed = table->continued;
	size_t i, padding = 0;
	const char *cell;

	if (table->failed)
		return upmc_no_memory();

	upmc_table_measure(table);
	for (i = 0, cell = upmc_table_next(table, NULL); cell && i < table->nr_columns;
	     i++, cell = upmc_table_next(table, cell))
		headed = headed || *cell;
	for (i = 0, cell = upmc_table_next(table, NULL); cell && table->nr_columns;
	     i++, cell = upmc_table_next(table, cell)) {
		const struct upmc_table_column *column = &table->columns[i % table->nr_columns];
		size_t tail, width = measure(table, i, cell, &tail);
		size_t slack = width < column->width ? column->width - width : 0;
		size_t after = column->kind == UPMC_COLUMN_TEXT ?
				       slack :
				       MIN(slack, column->tail - MIN(tail, column->tail));
		char buffer[UPMC_FIGURE_SIZE];

		if (i < table->nr_columns && !headed)
			continue;
		/* Padding waits for the text that needs it, so that no line ends in spaces. */
		padding += slack - after;
		if (*cell) {
			fprintf(file, "%*s", (int)padding, "");
			upmc_put_text(file, upmc_table_text(table, i, cell, buffer));
			padding = 0;
		}
		padding += GAP + after;
		if ((i + 1) % table->nr_columns == 0) {
			fputc('\n', file);
			padding = 0;
		}
	}
	return forget_rows(table);
}

int upmc_table_print_csv(struct upmc_table *table, FILE *file)
{
	const char *cell;
	size_t i;

	if (table->failed)
		return upmc_no_memory();
	if (!table->nr_columns)
		return 0;

	for (i = 0, cell = upmc_table_next(table, NULL); cell;
	     i++, cell = upmc_table_next(table, cell)) {
		bool heading = i < table->nr_columns && !table->continued;
		enum upmc_column_kind kind = table->columns[i % table->nr_columns].kind;

		upmc_put_csv(file, cell, kind != UPMC_COLUMN_TEXT && !heading);
		fputc((i + 1) % table->nr_columns ? ',' : '\n', file);
	}
	return forget_rows(table);
}

void upmc_table_free(struct upmc_table *table)
{
	free(table->columns);
	free(table->cells);
	*table = (struct upmc_table){ 0 };
}
