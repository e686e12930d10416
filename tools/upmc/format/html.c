// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* One page that needs no other file, and has no script. */
#include "format/writer.h"

static const char head[] =
	"<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
	"<title>upmc results</title>\n<style>\n"
	":root { color-scheme: light dark }\n"
	"body { font: 15px/1.4 system-ui, sans-serif; margin: 2em auto; padding: 0 1em; max-width: 75em }\n"
	"h2 { font-size: 1.2em; margin: 1.5em 0 .4em; overflow-wrap: anywhere }\n"
	"p { margin: .15em 0; overflow-wrap: anywhere }\n"
	".scroll { overflow-x: auto; margin: 1em 0 }\n"
	"table { border-collapse: collapse; font-variant-numeric: tabular-nums }\n"
	"th, td { padding: .15em .7em; text-align: left; white-space: pre }\n"
	"th { border-bottom: 2px solid #888 } .first { border-top: 1px solid #8884 } .n { text-align: right }\n"
	".bar { height: .8em; background: #0072b2 }\n"
	"tr:hover td { background: #8882 }\n"
	"figure { display: inline-block; margin: .8em 1.5em .8em 0; max-width: 100%; vertical-align: top }\n"
	"figcaption { font-weight: 600; max-width: 35em; overflow-wrap: anywhere }\n"
	"svg { max-width: 100%; height: auto } text { font-size: 12px; fill: currentColor }\n"
	".grid { stroke: #8885 } .label { fill: #fff; pointer-events: none }\n"
	"</style>\n";

static void start_page(void)
{
	static bool started;

	if (!started)
		fputs(head, stdout);
	started = true;
}

static void put_element(const char *tag, const char *attributes, const char *text)
{
	start_page();
	printf("<%s%s>", tag, attributes);
	put_html(text);
	printf("</%s>", tag);
}

static void html_table(struct upmc_table *table)
{
	char buffer[UPMC_FIGURE_SIZE];

	if (table->failed)
		out_of_memory();
	start_page();
	puts("<div class=\"scroll\"><table>");
	for (struct upmc_cell cell = { 0 }; upmc_table_next(table, &cell);) {
		bool is_text = table->columns[cell.column].kind == UPMC_COLUMN_TEXT;

		if (cell.column == 0)
			fputs(*cell.text ? "<tr class=\"first\">" : "<tr>", stdout);
		if (cell.meaning.is_bar)
			printf("<td><div class=\"bar\" style=\"width:%.2fem\"></div></td>",
			       8 * cell.meaning.value);
		else
			put_element(cell.is_heading ? "th" : "td", is_text ? "" : " class=\"n\"",
				    upmc_table_text(table, &cell, buffer));
		if (cell.ends_row)
			puts("</tr>");
	}
	puts("</table></div>");
}

static void html_flush(struct rows *rows)
{
	if (rows->table.nr_columns)
		html_table(&rows->table);
}

static void html_line(const char *text)
{
	if (*text)
		put_element("p", "", text);
}

static void html_heading(const char *text)
{
	put_element("h2", "", text);
}

static void html_chart(const json_t *chart)
{
	start_page();
	fputs("<figure>", stdout);
	put_element("figcaption", "", text_of(chart, "title"));
	put_chart(chart);
	puts("</figure>");
}

static int html_take(const struct forms *forms, const void *arg)
{
	if (forms->charts)
		return forms->charts(arg);
	return forms->text(arg);
}

const struct writer html_writer = {
	.option = "html",
	.help = "print a page with charts, which needs no other file",
	.take = html_take,
	.begin = begin_table,
	.add = add_table_row,
	.add_sum = add_table_row,
	.flush = html_flush,
	.table = html_table,
	.line = html_line,
	.heading = html_heading,
	.chart = html_chart,
};
