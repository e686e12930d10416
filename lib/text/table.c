// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "set/error.h"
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

/* Returns the cell after @cell, the first after NULL, and NULL after the last. */
static const char *next(const struct upmc_table *table, const char *cell)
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

int upmc_table_print(struct upmc_table *table, FILE *file)
{
	size_t i, padding = 0;
	bool headed = false;
	const char *cell;

	if (table->failed)
		return upmc_no_memory();

	for (i = 0, cell = next(table, NULL); cell; i++, cell = next(table, cell)) {
		struct upmc_table_column *column = &table->columns[i % table->nr_columns];
		size_t width = upmc_put_text(NULL, cell);

		if (width > column->width && width <= MAX_WIDTH)
			column->width = width;
		if (i < table->nr_columns && (width || table->continued))
			headed = true;
	}
	for (i = 0, cell = next(table, NULL); cell; i++, cell = next(table, cell)) {
		const struct upmc_table_column *column = &table->columns[i % table->nr_columns];
		size_t width = upmc_put_text(NULL, cell);
		size_t slack = width < column->width ? column->width - width : 0;
		bool right = column->kind == UPMC_COLUMN_NUMBER;

		if (i < table->nr_columns && !headed)
			continue;
		/* Padding waits for the text that needs it, so that no line ends in spaces. */
		padding += right ? slack : 0;
		if (*cell) {
			fprintf(file, "%*s", (int)padding, "");
			upmc_put_text(file, cell);
			padding = 0;
		}
		padding += GAP + (right ? 0 : slack);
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

	for (i = 0, cell = next(table, NULL); cell; i++, cell = next(table, cell)) {
		bool heading = i < table->nr_columns && !table->continued;
		enum upmc_column_kind kind = table->columns[i % table->nr_columns].kind;

		upmc_put_csv(file, cell, kind == UPMC_COLUMN_NUMBER && !heading);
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
