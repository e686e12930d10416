// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include "util.h"
#include "gate/lines.h"

void lines_add(struct lines *lines, char *text)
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

void lines_free(struct lines *lines)
{
	for (size_t i = 0; i < lines->nr; i++)
		free(lines->items[i]);
	free(lines->items);
}
