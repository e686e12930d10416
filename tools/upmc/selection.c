// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <ctype.h>
#include <string.h>

#include "results/files.h"
#include "selection.h"
#include "util.h"

#define SPACES " \t\r\n"

struct name_filter name_filter;

/* Names are separated as events are: not between slashes, and not by spaces around a colon. */
static size_t name_length(const char *text)
{
	bool in_terms = false;
	size_t length = 0;

	for (; text[length]; length++) {
		const char *here = text + length;

		if (*here == '/')
			in_terms = !in_terms;
		if (in_terms)
			continue;
		if (*here == ',' || *here == ';')
			break;
		if (isspace((unsigned char)*here) && here[strspn(here, SPACES)] != ':')
			break;
		if (*here == ':')
			length += strspn(here + 1, SPACES);
	}
	return length;
}

int parse_metric_list(const char *text, void (*take)(const char *name))
{
	bool any = false;

	while (*text) {
		size_t length = name_length(text);
		char *typed = must(strndup(text, length)), *name = clean_name(typed);

		if (*name) {
			take(name);
			any = true;
		}
		free(name);
		free(typed);
		text += length;
		if (*text)
			text++;
	}
	if (!any)
		return usage_error("--metric needs the name of an event, a metric or time");
	return 0;
}

int parse_filter(const char *text)
{
	if (name_filter.text)
		return usage_error("--filter is given twice");
	name_filter.text = text;
	if (regcomp(&name_filter.regex, text, REG_EXTENDED | REG_NOSUB))
		return usage_error("the filter \"%s\" is not a regular expression", text);
	return 0;
}

const regex_t *filter_regex(void)
{
	return name_filter.text ? &name_filter.regex : NULL;
}
