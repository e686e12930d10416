// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Markdown as GitHub and GitLab show it, for a pull request. */
#include <ctype.h>
#include <string.h>

#include "format/writer.h"

/* An emoji or a link has more after its colon, and an underscore within a word is no emphasis. */
static bool is_harmless(const char *text, const char *c)
{
	if (*c == ':')
		return c[1] == ' ' || !c[1];
	if (*c == '_')
		return c > text && isalnum((unsigned char)c[-1]) && isalnum((unsigned char)c[1]);
	return isalnum((unsigned char)*c) || strchr(" ,;.%+-/()", *c);
}

/* Any text but the plainest could be markup, a link, a mention or an emoji, and needs a code span. */
static bool is_plain(const char *text)
{
	for (const char *c = text; *c; c++) {
		if (!is_harmless(text, c))
			return false;
	}
	return !strcasestr(text, "www.") && !strcasestr(text, "gh-");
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

static void put_backticks(size_t nr)
{
	while (nr--)
		putchar('`');
}

/* A code span's fence is longer than any run of backticks in it. */
static void put_code(const char *text, void (*put)(char c))
{
	size_t fence = 1;
	const char *margin;

	for (const char *c = text; *c; c++)
		if (strspn(c, "`") >= fence)
			fence = strspn(c, "`") + 1;
	margin = fence > 1 ? " " : "";
	put_backticks(fence);
	fputs(margin, stdout);
	put_each_byte(text, put);
	fputs(margin, stdout);
	put_backticks(fence);
}

static void put_cell(const char *text, bool indented)
{
	for (; *text == ' '; text++)
		if (indented)
			fputs("&nbsp;&nbsp;", stdout);
	if (is_plain(text))
		fputs(text, stdout);
	else
		put_code(text, put_in_cell);
}

static void put_alignments(const struct upmc_table *table)
{
	for (size_t i = 0; i < table->nr_columns; i++)
		fputs(table->columns[i].kind == UPMC_COLUMN_TEXT ? "|---" : "|--:", stdout);
	puts("|");
}

static void markdown_table(struct upmc_table *table)
{
	char buffer[UPMC_FIGURE_SIZE];

	if (table->failed)
		out_of_memory();
	for (struct upmc_cell cell = { 0 }; upmc_table_next(table, &cell);) {
		fputs("| ", stdout);
		put_cell(upmc_table_text(table, &cell, buffer), !cell.is_heading);
		fputs(cell.ends_row ? " |\n" : " ", stdout);
		if (cell.ends_row && cell.is_heading)
			put_alignments(table);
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

static void markdown_fold(const char *summary)
{
	printf("<details><summary>%s</summary>\n\n", summary);
}

static void markdown_unfold(void)
{
	puts("</details>\n");
}

static int markdown_take(const struct forms *forms, const void *arg)
{
	if (forms->comment)
		return forms->comment(arg);
	return forms->text(arg);
}

const struct writer markdown_writer = {
	.option = "markdown",
	.help = "print Markdown, for a pull request",
	.take = markdown_take,
	.begin = begin_table,
	.add = add_table_row,
	.add_sum = add_table_row,
	.flush = markdown_flush,
	.table = markdown_table,
	.line = markdown_line,
	.heading = markdown_heading,
	.fold = markdown_fold,
	.unfold = markdown_unfold,
};
