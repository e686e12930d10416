// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "run/usage.h"
#include "util.h"

#define SEPARATORS ",;\n"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define STAND_IN "perf_count_sw_emulation_faults:period="

const char *const usage_names[NR_USAGES] = {
	[USAGE_MAX_RSS] = "max-rss",
	[USAGE_DURATION] = "duration_time",
	[USAGE_USER_TIME] = "user_time",
	[USAGE_SYSTEM_TIME] = "system_time",
};

static const char *const stand_ins[NR_USAGES] = {
	[USAGE_MAX_RSS] = STAND_IN "1",
	[USAGE_DURATION] = STAND_IN "2",
	[USAGE_USER_TIME] = STAND_IN "3",
	[USAGE_SYSTEM_TIME] = STAND_IN "4",
};

bool is_usage(const char *name)
{
	for (enum usage usage = 0; usage < NR_USAGES; usage++)
		if (!strcasecmp(name, usage_names[usage]))
			return true;
	return false;
}

uint64_t usage_value(enum usage usage, const struct ending *ending)
{
	switch (usage) {
	case USAGE_MAX_RSS:
		return ending->max_rss;
	case USAGE_DURATION:
		return ending->elapsed_ns;
	case USAGE_USER_TIME:
		return ending->user_ns;
	default:
		return ending->system_ns;
	}
}

static bool is_in_name(char c)
{
	return isalnum((unsigned char)c) || (c && strchr("_.%", c));
}

/*
 * Gives the figure whose name among @names starts @text, or NR_USAGES. Its @length takes in any
 * modifiers, which perf accepts on these figures and ignores.
 */
static enum usage usage_at(const char *text, const char *const *names, size_t *length)
{
	for (enum usage usage = 0; usage < NR_USAGES; usage++) {
		*length = strlen(names[usage]);
		if (strncasecmp(text, names[usage], *length) != 0 || is_in_name(text[*length]))
			continue;
		if (text[*length] == ':')
			*length += strspn(text + *length, ":" LETTERS);
		return usage;
	}
	return NR_USAGES;
}

/* Gives a new copy of @text. Each name of @from becomes that of @to, if any, and then @suffix. */
static char *replace(const char *text, const char *const *from, const char *const *to,
		     const char *suffix)
{
	char *copy, previous = ' ';
	size_t length, size;
	FILE *file = must(open_memstream(&copy, &size));

	while (*text) {
		enum usage usage = usage_at(text, from, &length);

		if (usage == NR_USAGES || is_in_name(previous) || previous == ':') {
			fputc(*text++, file);
		} else {
			if (to)
				fprintf(file, "%s%s", to[usage], suffix);
			text += length;
		}
		previous = text[-1];
	}
	if (fclose(file))
		out_of_memory();
	return copy;
}

char *with_stand_ins(const char *text)
{
	/* The blank keeps a minus sign that follows from being read as part of the modifier. */
	return replace(text, usage_names, stand_ins, " ");
}

char *with_usages(const char *text)
{
	return replace(text, stand_ins, usage_names, "");
}

enum usage usage_of_stand_in(const char *event)
{
	size_t length;

	return usage_at(event, stand_ins, &length);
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

char *without_usages(const char *list)
{
	char *copy = must(calloc(1, strlen(list) + 2)), *end = copy;

	while (*list) {
		char *item = must(strndup(list, item_length(list)));
		char *rest = replace(item, usage_names, NULL, "");
		bool uses_one = strcmp(item, rest) != 0;

		if (rest[strspn(rest, " \t")] && !(uses_one && strchr(item, '='))) {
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
