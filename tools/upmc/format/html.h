/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The parts of a page. Their classes and properties are those of page.css and page.js. */
#ifndef UPMC_TOOL_FORMAT_HTML_H
#define UPMC_TOOL_FORMAT_HTML_H

#include "format/writer.h"

/* escape.c: prints @text so that it stays text in an element or an attribute. */
void put_html(const char *text);

/* html_table.c */
void put_table(const struct upmc_table *table);

/* html_chart.c */
void put_chart(const json_t *chart);

#endif /* UPMC_TOOL_FORMAT_HTML_H */
