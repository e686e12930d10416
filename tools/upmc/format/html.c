// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* One page that needs no other file. It can be read in full without its script. */
#include "format/html.h"

__asm__(".pushsection .rodata\n"
	".globl page_style, page_script\n"
	".hidden page_style, page_script\n"
	"page_style: .incbin \"tools/upmc/format/page.css\"\n"
	".byte 0\n"
	"page_script: .incbin \"tools/upmc/format/page.js\"\n"
	".byte 0\n"
	".popsection");

extern const char page_style[] __attribute__((visibility("hidden")));
extern const char page_script[] __attribute__((visibility("hidden")));

/*
 * A browser runs no script but the one with this hash. After a change to page.js, renew it with
 *   openssl dgst -sha256 -binary tools/upmc/format/page.js | base64
 */
#define SCRIPT_HASH "sha256-qCp6JaZes+6afP8dWngDYBMWG0rUiTyli6SfyNfIoT8="
#define POLICY "default-src 'none'; style-src 'unsafe-inline'; script-src '" SCRIPT_HASH "'"

static void start_page(void)
{
	static bool started;

	if (started)
		return;
	started = true;
	puts("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">");
	puts("<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">");
	puts("<meta http-equiv=\"Content-Security-Policy\" content=\"" POLICY "\">");
	puts("<title>upmc results</title>");
	printf("<style>%s</style>\n<script>%s</script>\n", page_style, page_script);
}

static void put_element(const char *tag, const char *text)
{
	start_page();
	printf("<%s>", tag);
	put_html(text);
	printf("</%s>\n", tag);
}

static void html_table(struct upmc_table *table)
{
	if (table->failed)
		out_of_memory();
	if (!table->nr_columns)
		return;
	start_page();
	put_table(table);
}

static void html_flush(struct rows *rows)
{
	html_table(&rows->table);
}

static void html_line(const char *text)
{
	if (*text)
		put_element("p", text);
}

static void html_heading(const char *text)
{
	put_element("h2", text);
}

static void html_chart(const json_t *chart)
{
	start_page();
	put_chart(chart);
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
