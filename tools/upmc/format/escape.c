// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Users' text, for the formats that have characters of their own to escape. */
#include <string.h>

#include "format/html.h"
#include "text/escape.h"

void put_each_byte(const char *text, void (*put)(char c))
{
	char *shown = NULL;
	size_t size;
	FILE *file = must(open_memstream(&shown, &size));

	upmc_put_text(file, text);
	fclose(file);
	for (const char *c = must(shown); *c; c++)
		put(*c);
	free(shown);
}

static void put_html_byte(char c)
{
	if (strchr("<>&\"'", c))
		printf("&#%d;", c);
	else
		putchar(c);
}

void put_html(const char *text)
{
	put_each_byte(text, put_html_byte);
}
