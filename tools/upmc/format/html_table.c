// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * A table that never needs scrolling sideways. Its font has one width, so the room that it needs is
 * known here. One that is too wide for a laptop is cut into parts, each of which repeats the names.
 * In a window that is narrower still, page.css makes each row a block of labelled cells.
 */
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "format/html.h"
#include "text/escape.h"

/* Widths are in characters. */
#define PAGE_WIDTH 158 /* what a window of 1,200 pixels holds */
#define GAP 2
#define SCROLL_BAR 2
#define BAR_WIDTH 14
#define WIDEST_TEXT 18 /* a longer one may be wrapped */
#define WIDEST_FIGURE 28
#define WIDEST_LABELLED 22 /* a figure that is wider with its label has two places in a block */
#define WIDEST_INDENT 24 /* a deeper tree has smaller steps */

#define DEEPEST_UNNUMBERED 10 /* the eye cannot count more levels */
#define MOST_ROWS_UNSCROLLED 40 /* with more, a later part would be out of sight */

struct html_column {
	const char *heading;
	size_t width; /* the least in which it reads well */
	size_t widest_cell;
};

struct html_table {
	const struct upmc_table *table;
	struct html_column *columns;
	size_t nr_names; /* the leading columns, which say what a row is about */
	size_t nr_rows;
	unsigned int deepest;
};

/* It has the names, and the columns from @first to before @end. */
struct part {
	size_t first, end;
	size_t width;
};

static bool is_text(const struct upmc_table *table, size_t column)
{
	return table->columns[column].kind == UPMC_COLUMN_TEXT;
}

/* The page has an indent of its own. */
static const char *text_in(const struct upmc_table *table, const struct upmc_cell *cell,
			   char buffer[UPMC_FIGURE_SIZE])
{
	return upmc_table_text(table, cell, buffer) + (size_t)UPMC_INDENT * cell->meaning.depth;
}

/* A browser may end a line after a space or a hyphen. */
static size_t longest_word(const char *text)
{
	size_t longest = 0, length = 0;

	for (; *text; text++) {
		if (*text != ' ')
			length++;
		longest = MAX(longest, length);
		if (*text == ' ' || *text == '-')
			length = 0;
	}
	return longest;
}

static size_t width_of(const struct upmc_table *table, const struct upmc_cell *cell)
{
	char buffer[UPMC_FIGURE_SIZE];
	const char *text = text_in(table, cell, buffer);
	size_t width = upmc_put_text(NULL, text);

	if (cell->is_heading)
		return MIN(longest_word(text), WIDEST_TEXT);
	if (cell->meaning.is_bar)
		return BAR_WIDTH;
	if (!is_text(table, cell->column))
		return MIN(width, WIDEST_FIGURE);
	return MIN(width, WIDEST_TEXT) + MIN(UPMC_INDENT * cell->meaning.depth, WIDEST_INDENT);
}

static void measure(struct html_table *html)
{
	const struct upmc_table *table = html->table;

	while (html->nr_names < table->nr_columns && is_text(table, html->nr_names))
		html->nr_names++;
	for (size_t i = 0; i < table->nr_columns; i++)
		html->columns[i].heading = "";
	for (struct upmc_cell cell = { 0 }; upmc_table_next(table, &cell);) {
		struct html_column *column = &html->columns[cell.column];
		size_t width = width_of(table, &cell);

		if (cell.is_heading)
			column->heading = cell.text;
		else
			column->widest_cell = MAX(column->widest_cell, width);
		if (cell.meaning.is_bar)
			html->nr_names = MIN(html->nr_names, cell.column);
		column->width = MAX(column->width, width);
		html->nr_rows = cell.row;
		html->deepest = MAX(html->deepest, cell.meaning.depth);
	}
}

/* Takes the columns from @first on that fit in @room, and at least one. */
static struct part fill_part(const struct html_table *html, size_t first, size_t room)
{
	struct part part = { .first = first, .end = first };

	for (size_t i = 0; i < html->nr_names; i++)
		part.width += html->columns[i].width + GAP;
	for (; part.end < html->table->nr_columns; part.end++) {
		size_t width = part.width + html->columns[part.end].width + GAP;

		if (width > room && part.end > first)
			break;
		part.width = width;
	}
	return part;
}

/* Fills @parts, and returns how many there are. */
static size_t cut(const struct html_table *html, size_t room, struct part *parts)
{
	size_t nr = 0, next = html->nr_names;

	do {
		parts[nr] = fill_part(html, next, room);
		next = parts[nr++].end;
	} while (next < html->table->nr_columns);
	return nr;
}

/* Makes the fewest parts, of about one width, so that none is left with a stray column. */
static size_t cut_evenly(const struct html_table *html, struct part *parts)
{
	size_t fewest = cut(html, PAGE_WIDTH, parts), room = 0;

	while (cut(html, room, parts) > fewest)
		room++;
	return fewest;
}

static void put_heading(const struct html_table *html, const struct upmc_cell *cell)
{
	fputs("<th", stdout);
	if (!is_text(html->table, cell->column))
		fputs(" class=\"number\"", stdout);
	printf(" style=\"--width:%zu\">", html->columns[cell->column].width);
	put_html(cell->text);
	fputs("</th>", stdout);
}

static const char *class_of(const struct html_table *html, const struct upmc_cell *cell)
{
	const struct html_column *column = &html->columns[cell->column];

	if (cell->meaning.is_bar)
		return "bar";
	if (cell->column < html->nr_names)
		return "name";
	if (is_text(html->table, cell->column))
		return "text";
	if (strlen(column->heading) + 1 + column->widest_cell > WIDEST_LABELLED)
		return "number long";
	return "number";
}

static void put_cell(const struct html_table *html, const struct upmc_cell *cell)
{
	const char *heading = html->columns[cell->column].heading;
	char buffer[UPMC_FIGURE_SIZE];

	printf("<td class=\"%s\"", class_of(html, cell));
	if (cell->column >= html->nr_names && *heading) {
		fputs(" data-label=\"", stdout);
		put_html(heading);
		putchar('"');
	}
	if (isfinite(cell->meaning.value))
		printf(" data-value=\"%.15g\"", cell->meaning.value);
	putchar('>');
	if (cell->meaning.is_bar)
		printf("<div style=\"width:%.3fch\"></div>", BAR_WIDTH * cell->meaning.value);
	else
		put_html(text_in(html->table, cell, buffer));
	fputs("</td>", stdout);
}

/* A row without a name goes on with the one before it, as the events of a benchmark do. */
static void start_row(const struct upmc_cell *cell)
{
	if (cell->is_heading)
		fputs("<thead><tr>", stdout);
	else if (!*cell->text)
		fputs("<tr class=\"continued\">", stdout);
	else if (cell->meaning.depth)
		printf("<tr style=\"--depth:%u\">", cell->meaning.depth);
	else
		fputs("<tr>", stdout);
}

static bool is_in_part(const struct html_table *html, const struct part *part, size_t column)
{
	return column < html->nr_names || (column >= part->first && column < part->end);
}

static void put_part(const struct html_table *html, const struct part *part)
{
	puts("<div class=\"part\"><table>");
	for (struct upmc_cell cell = { 0 }; upmc_table_next(html->table, &cell);) {
		if (cell.column == 0)
			start_row(&cell);
		if (is_in_part(html, part, cell.column)) {
			if (cell.is_heading)
				put_heading(html, &cell);
			else
				put_cell(html, &cell);
		}
		if (cell.ends_row)
			puts("</tr>");
		if (cell.ends_row && cell.is_heading)
			puts("</thead>");
	}
	puts("</table></div>");
}

void put_table(const struct upmc_table *table)
{
	struct part *parts = must(calloc(table->nr_columns, sizeof(*parts)));
	struct html_table html = { .table = table };
	size_t nr_parts, widest = 0;

	html.columns = must(calloc(table->nr_columns, sizeof(*html.columns)));
	measure(&html);
	nr_parts = cut_evenly(&html, parts);
	for (size_t i = 0; i < nr_parts; i++)
		widest = MAX(widest, parts[i].width);

	fputs("<div class=\"table", stdout);
	if (html.deepest > DEEPEST_UNNUMBERED)
		fputs(" deep", stdout);
	if (nr_parts > 1 && html.nr_rows > MOST_ROWS_UNSCROLLED) {
		fputs(" scrolled", stdout);
		widest += SCROLL_BAR;
	}
	printf("\" style=\"--needed:%zu;--parts:%zu;--deepest:%u\"><div>\n", widest, nr_parts,
	       html.deepest);
	for (size_t i = 0; i < nr_parts; i++)
		put_part(&html, &parts[i]);
	puts("</div></div>");
	free(html.columns);
	free(parts);
}
