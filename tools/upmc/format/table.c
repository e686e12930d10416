// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Aligned tables and lines of text, for a terminal. */
#include <unistd.h>

#include "format/writer.h"
#include "text/escape.h"

static void print_table(struct upmc_table *table)
{
	if (upmc_table_print(table, stdout))
		out_of_memory();
}

static void print_line(const char *text)
{
	upmc_put_text(stdout, text);
	putchar('\n');
}

static void table_flush(struct rows *rows)
{
	print_table(&rows->table);
}

static int table_take(const struct forms *forms, const void *arg)
{
	if (forms->terminal && isatty(STDOUT_FILENO))
		return forms->terminal(arg);
	return forms->text(arg);
}

const struct writer table_writer = {
	.take = table_take,
	.begin = begin_table,
	.add = add_table_row,
	.add_sum = add_table_row,
	.flush = table_flush,
	.table = print_table,
	.line = print_line,
};
