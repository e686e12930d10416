// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* CSV. No column has a width to find, so each row is printed as it comes. */
#include "format/writer.h"

static void csv_flush(struct rows *rows)
{
	if (upmc_table_print_csv(&rows->table, stdout))
		out_of_memory();
}

static void csv_begin(struct rows *rows)
{
	if (rows->layout->csv)
		add_headings(rows, rows->layout->csv, false);
}

static void csv_add(struct rows *rows, json_t *row)
{
	if (!rows->layout->csv)
		return;
	add_cells(rows, rows->layout->csv, row, 0);
	csv_flush(rows);
}

static int csv_take(const struct forms *forms, const void *arg)
{
	return forms->records(arg);
}

const struct writer csv_writer = {
	.option = "csv",
	.help = "print CSV",
	.take = csv_take,
	.begin = csv_begin,
	.add = csv_add,
	.flush = csv_flush,
};
