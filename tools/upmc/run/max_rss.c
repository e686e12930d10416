// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "run/max_rss.h"
#include "util.h"

#define SEPARATORS ",;\n"

static bool is_in_name(char c)
{
	return isalnum((unsigned char)c) || (c && strchr("_.:%", c));
}

char *replace_name(const char *text, const char *from, const char *to)
{
	size_t length = strlen(from), size;
	char *copy, previous = ' ';
	FILE *file = must(open_memstream(&copy, &size));

	while (*text) {
		if (!is_in_name(previous) && !strncasecmp(text, from, length) &&
		    !is_in_name(text[length])) {
			fputs(to, file);
			text += length;
		} else {
			fputc(*text++, file);
		}
		previous = text[-1];
	}
	if (fclose(file))
		out_of_memory();
	return copy;
}

/* Gives the length up to the next separator that is not between the operands of a function. */
static size_t item_length(const char *text)
{
	size_t length = 0;

	for (int depth = 0; text[length]; length++) {
		if (text[length] == '(')
			depth++;
		else if (text[length] == ')')
			depth--;
		else if (!depth && strchr(SEPARATORS, text[length]))
			break;
	}
	return length;
}

char *without_max_rss(const char *list)
{
	char *copy = must(calloc(1, strlen(list) + 2)), *end = copy;

	while (*list) {
		char *item = must(strndup(list, item_length(list)));
		char *rest = replace_name(item, MAX_RSS, "");
		bool uses_it = strcmp(item, rest) != 0;

		if (rest[strspn(rest, " \t")] && !(uses_it && strchr(item, '='))) {
			if (end != copy)
				*end++ = ',';
			end = stpcpy(end, rest);
		}
		list += strlen(item);
		list += strspn(list, SEPARATORS);
		free(rest);
		free(item);
	}
	return copy;
}
