// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Markdown as GitHub and GitLab show it, for a pull request. */
#include <string.h>

#include "format/writer.h"

/* Any text but the plainest could be markup, a link, a mention or an emoji. None is in a code span. */
static bool is_plain(const char *text)
{
	static const char safe[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 ,.%+-/()";

	return !text[strspn(text, safe)] && !strcasestr(text, "www.") && !strcasestr(text, "gh-");
}

static void put_in_line(char c)
{
	putchar(c);
}

static void put_in_cell(char c)
{
	if (c == '|')
		putchar('\\');
	putchar(c);
}

/* A code span's fence is longer than any run of backticks in it. */
static void put_code(const char *text, void (*put)(char c))
{
	size_t fence = 1;

	for (const char *c = text; *c; c++)
		if (strspn(c, "`") >= fence)
			fence = strspn(c, "`") + 1;
	for (size_t i = 0; i < fence; i++)
		putchar('`');
	fputs(fence > 1 ? " " : "", stdout);
	put_each_byte(text, put);
	fputs(fence > 1 ? " " : "", stdout);
	for (size_t i = 0; i < fence; i++)
		putchar('`');
}

static void put_cell(const char *text, bool indented)
{
	for (; *text == ' '; text++)
		fputs(indented ? "&nbsp;&nbsp;" : "", stdout);
	if (is_plain(text))
		fputs(text, stdout);
	else
		put_code(text, put_in_cell);
}

static void markdown_table(struct upmc_table *table)
{
	char buffer[UPMC_FIGURE_SIZE];
	size_t i = 0;

	if (table->failed)
		must(NULL);
	for (const char *cell = upmc_table_next(table, NULL); cell;
	     cell = upmc_table_next(table, cell)) {
		fputs("| ", stdout);
		put_cell(upmc_table_text(table, i, cell, buffer), i >= table->nr_columns);
		fputs(++i % table->nr_columns ? " " : " |\n", stdout);
		for (size_t column = 0; i == table->nr_columns && column < i; column++)
			printf("|%s%s",
			       table->columns[column].kind == UPMC_COLUMN_TEXT ? "---" : "--:",
			       column + 1 == i ? "|\n" : "");
	}
	putchar('\n');
}

static void markdown_flush(struct rows *rows)
{
	if (rows->table.nr_columns)
		markdown_table(&rows->table);
}

/* At the start of a line, a digit, a sign or a space could begin a list or a block of code. */
static void markdown_line(const char *text)
{
	if (!*text)
		return;
	if (is_plain(text) && *text >= 'A')
		fputs(text, stdout);
	else
		put_code(text, put_in_line);
	fputs("\n\n", stdout);
}

static void markdown_heading(const char *text)
{
	fputs("### ", stdout);
	markdown_line(text);
}

const struct writer markdown_writer = {
	.option = "markdown",
	.help = "print Markdown, for a pull request",
	.begin = begin_table,
	.add = add_table_row,
	.flush = markdown_flush,
	.table = markdown_table,
	.line = markdown_line,
	.heading = markdown_heading,
};
