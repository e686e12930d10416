// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "text/escape.h"
#include "text/table.h"

#define GAP 2
/* A wider cell pushes the rest of its own row aside, rather than padding all the others. */
#define MAX_WIDTH 100

/* A stored cell is one of these, then its number unless it is only text, and then its text. */
enum tag {
	TAG_TEXT,
	TAG_VALUE,
	TAG_BAR,
	TAG_DEPTH,
};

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

static void append(struct upmc_table *table, enum tag tag, double number, const char *text)
{
	char *end;

	if (!reserve(table, 1 + sizeof(number) + strlen(text) + 1)) {
		table->failed = true;
		return;
	}
	end = table->cells + table->size;
	*end++ = (char)tag;
	if (tag != TAG_TEXT)
		end = mempcpy(end, &number, sizeof(number));
	table->size = stpcpy(end, text) + 1 - table->cells;
}

static void load_cell(struct upmc_cell *cell, const char *stored)
{
	enum tag tag = (enum tag) * stored++;
	double number = NAN;

	if (tag != TAG_TEXT) {
		memcpy(&number, stored, sizeof(number));
		stored += sizeof(number);
	}
	if (tag == TAG_DEPTH)
		cell->meaning =
			(struct upmc_meaning){ .value = NAN, .depth = (unsigned int)number };
	else
		cell->meaning = (struct upmc_meaning){ .value = number, .is_bar = tag == TAG_BAR };
	cell->text = stored;
}

static __attribute__((format(printf, 3, 0))) void add(struct upmc_table *table, double value,
						      const char *format, va_list args)
{
	char *text;

	if (vasprintf(&text, format, args) < 0) {
		table->failed = true;
		return;
	}
	if (isnan(value))
		append(table, TAG_TEXT, 0, text);
	else
		append(table, TAG_VALUE, value, text);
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
	add(table, NAN, format, args);
	va_end(args);
}

void upmc_table_cell(struct upmc_table *table, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	add(table, NAN, format, args);
	va_end(args);
}

void upmc_table_value(struct upmc_table *table, double value, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	add(table, value, format, args);
	va_end(args);
}

void upmc_table_bar(struct upmc_table *table, double share, const char *text)
{
	append(table, TAG_BAR, share, text);
}

void upmc_table_nested(struct upmc_table *table, unsigned int depth, const char *name)
{
	char *text;

	if (asprintf(&text, "%*s%s", UPMC_INDENT * (int)depth, "", name) < 0) {
		table->failed = true;
		return;
	}
	if (depth)
		append(table, TAG_DEPTH, depth, text);
	else
		append(table, TAG_TEXT, 0, text);
	free(text);
}

bool upmc_table_next(const struct upmc_table *table, struct upmc_cell *cell)
{
	size_t offset = 0;

	if (cell->text)
		offset = cell->text - table->cells + strlen(cell->text) + 1;
	if (offset >= table->size || !table->nr_columns)
		return false;

	if (cell->ends_row) {
		cell->row++;
		cell->column = 0;
	} else if (cell->text) {
		cell->column++;
	}
	load_cell(cell, table->cells + offset);
	cell->is_heading = cell->row == 0 && !table->continued;
	cell->ends_row = cell->column + 1 == table->nr_columns;
	return true;
}

static void forget_rows(struct upmc_table *table)
{
	table->size = 0;
	table->continued = true;
}

static size_t sign_length(const char *figure)
{
	if (!strncmp(figure, UPMC_AT_MOST, strlen(UPMC_AT_MOST)))
		return strlen(UPMC_AT_MOST);
	return *figure == '+' || *figure == '-' ? 1 : 0;
}

/* The number of digits before a figure's point, or 0 for other text. */
static size_t whole_digits(const char *figure)
{
	return strspn(figure + sign_length(figure), "0123456789");
}

const char *upmc_group_digits(const char *figure, char buffer[UPMC_FIGURE_SIZE])
{
	const char *in = figure;
	size_t digits = whole_digits(in), sign = sign_length(in);
	char *out;

	/* Four digits are read at a glance, and stay as they are. */
	if (digits <= 4 || strlen(in) + (sign + digits) / 3 >= UPMC_FIGURE_SIZE)
		return in;

	out = mempcpy(buffer, in, sign);
	in += sign;
	while (digits--) {
		*out++ = *in++;
		if (digits && digits % 3 == 0)
			*out++ = ',';
	}
	stpcpy(out, in);
	return buffer;
}

const char *upmc_table_text(const struct upmc_table *table, const struct upmc_cell *cell,
			    char buffer[UPMC_FIGURE_SIZE])
{
	if (table->columns[cell->column].kind != UPMC_COLUMN_FIGURE)
		return cell->text;
	return upmc_group_digits(cell->text, buffer);
}

static size_t cell_width(const struct upmc_table *table, const struct upmc_cell *cell)
{
	char buffer[UPMC_FIGURE_SIZE];

	return upmc_put_text(NULL, upmc_table_text(table, cell, buffer));
}

/* The width of what follows a figure's whole part. A heading ends where its column does. */
static size_t cell_tail(const struct upmc_table *table, const struct upmc_cell *cell)
{
	const struct upmc_table_column *column = &table->columns[cell->column];
	size_t digits = whole_digits(cell->text);

	if (column->kind != UPMC_COLUMN_FIGURE)
		return 0;
	if (cell->is_heading)
		return column->tail;
	if (!digits)
		return 0;
	return upmc_put_text(NULL, cell->text + sign_length(cell->text) + digits);
}

/* Figures are aligned at the point, so a column's width depends on its longest tail. */
void upmc_table_measure(struct upmc_table *table)
{
	if (table->failed)
		return;
	for (struct upmc_cell cell = { 0 }; upmc_table_next(table, &cell);) {
		struct upmc_table_column *column = &table->columns[cell.column];
		size_t tail = cell_tail(table, &cell);

		if (tail > column->tail && cell_width(table, &cell) <= MAX_WIDTH)
			column->tail = tail;
	}
	for (struct upmc_cell cell = { 0 }; upmc_table_next(table, &cell);) {
		struct upmc_table_column *column = &table->columns[cell.column];
		size_t width = cell_width(table, &cell);

		if (width > MAX_WIDTH)
			continue;
		width += column->tail - cell_tail(table, &cell);
		column->width = MAX(column->width, width);
	}
}

static bool has_headings(const struct upmc_table *table)
{
	for (struct upmc_cell cell = { 0 }; upmc_table_next(table, &cell);) {
		if (!cell.is_heading)
			break;
		if (*cell.text)
			return true;
	}
	return false;
}

/* Spaces wait in *@pending for the text that needs them, so that no line ends in spaces. */
static void print_cell(const struct upmc_table *table, const struct upmc_cell *cell, FILE *file,
		       size_t *pending)
{
	const struct upmc_table_column *column = &table->columns[cell->column];
	size_t width = cell_width(table, cell), tail = cell_tail(table, cell);
	size_t slack = width < column->width ? column->width - width : 0, after = 0;
	char buffer[UPMC_FIGURE_SIZE];

	if (column->kind == UPMC_COLUMN_TEXT)
		after = slack;
	else if (tail < column->tail)
		after = MIN(slack, column->tail - tail);

	*pending += slack - after;
	if (*cell->text) {
		fprintf(file, "%*s", (int)*pending, "");
		upmc_put_text(file, upmc_table_text(table, cell, buffer));
		*pending = 0;
	}
	*pending += GAP + after;
	if (cell->ends_row) {
		fputc('\n', file);
		*pending = 0;
	}
}

int upmc_table_print(struct upmc_table *table, FILE *file)
{
	size_t pending = 0;
	bool headed;

	if (table->failed)
		return -ENOMEM;

	upmc_table_measure(table);
	headed = has_headings(table);
	for (struct upmc_cell cell = { 0 }; upmc_table_next(table, &cell);)
		if (headed || !cell.is_heading)
			print_cell(table, &cell, file, &pending);
	forget_rows(table);
	return 0;
}

int upmc_table_print_csv(struct upmc_table *table, FILE *file)
{
	if (table->failed)
		return -ENOMEM;
	if (!table->nr_columns)
		return 0;

	for (struct upmc_cell cell = { 0 }; upmc_table_next(table, &cell);) {
		enum upmc_column_kind kind = table->columns[cell.column].kind;

		upmc_put_csv(file, cell.text, kind != UPMC_COLUMN_TEXT && !cell.is_heading);
		fputc(cell.ends_row ? '\n' : ',', file);
	}
	forget_rows(table);
	return 0;
}

void upmc_table_free(struct upmc_table *table)
{
	free(table->columns);
	free(table->cells);
	*table = (struct upmc_table){ 0 };
}
