// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include "util.h"
#include "gate/remarks.h"

/* Takes @text. */
static void add_line(struct lines *lines, char *text)
{
	for (size_t i = 0; i < lines->nr; i++) {
		if (!strcmp(lines->items[i], text)) {
			free(text);
			return;
		}
	}
	lines->items = grow(lines->items, lines->nr, sizeof(text));
	lines->items[lines->nr++] = text;
}

void add_warning(struct remarks *remarks, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	add_line(&remarks->warnings, text_vprintf(format, args));
	va_end(args);
}

void add_doubt(struct remarks *remarks, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	add_line(&remarks->doubts, text_vprintf(format, args));
	va_end(args);
}

static void lines_free(struct lines *lines)
{
	for (size_t i = 0; i < lines->nr; i++)
		free(lines->items[i]);
	free(lines->items);
}

void remarks_free(struct remarks *remarks)
{
	lines_free(&remarks->warnings);
	lines_free(&remarks->doubts);
}
