// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Turns rows into the cells of a table. */
#include "format/writer.h"

#define CHILD_INDENT 2

void add_headings(struct rows *rows, const struct column *columns, bool padded)
{
	for (const struct column *column = columns; column->heading; column++) {
		int width = column->kind == UPMC_COLUMN_TEXT ? -column->width : column->width;

		upmc_table_column(&rows->table, column->kind, "%*s", padded ? width : 0,
				  column->heading);
	}
}

void add_value(struct upmc_table *table, const json_t *value)
{
	if (json_is_integer(value))
		upmc_table_cell(table, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
	else if (json_is_real(value))
		upmc_table_cell(table, "%.15g", json_real_value(value));
	else
		upmc_table_cell(table, "%s", json_string_value(value) ?: "");
}

static void add_row(struct rows *rows, const struct column *columns, const json_t *row, int indent)
{
	for (const struct column *column = columns; column->heading; column++) {
		if (column->show)
			column->show(&rows->table, row, column);
		else if (indent && column == columns)
			upmc_table_cell(&rows->table, "%*s%s", indent, "",
					text_of(row, column->key));
		else
			add_value(&rows->table, json_object_get(row, column->key));
	}
}

void add_cells(struct rows *rows, const struct column *columns, const json_t *row, int child_indent)
{
	const json_t *child;
	size_t i;

	add_row(rows, columns, row, 0);
	json_array_foreach(json_object_get(row, rows->layout->children), i, child)
		add_row(rows, columns, child, child_indent);
}

void begin_table(struct rows *rows)
{
	if (rows->layout->table)
		add_headings(rows, rows->layout->table, true);
}

void add_table_row(struct rows *rows, json_t *row)
{
	if (rows->layout->table)
		add_cells(rows, rows->layout->table, row, CHILD_INDENT);
}
