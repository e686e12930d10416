// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include <upmc/result.h>

#include "base/error.h"
#include "base/locale.h"
#include "metrics/lines.h"
#include "text/better.h"

#define BLANKS " \t"
#define BYTE_ORDER_MARK "\ufeff"
#define NO_BREAK_SPACE "\u00a0"

/* Moves *@text past @start, if it starts with that. */
static bool skip(const char **text, const char *start)
{
	if (**text != *start || strncmp(*text, start, strlen(start)) != 0)
		return false;
	*text += strlen(start);
	return true;
}

void upmc_lines_clean(char *text)
{
	const char *rest = text;

	while (*rest) {
		if (skip(&rest, "\r\n") || skip(&rest, "\r"))
			*text++ = '\n';
		else if (skip(&rest, NO_BREAK_SPACE) || skip(&rest, BYTE_ORDER_MARK))
			*text++ = ' ';
		else
			*text++ = *rest++;
	}
	*text = '\0';
}

static char *trim(char *text)
{
	char *end = strchr(text, '\0');

	while (end > text && strchr(BLANKS, end[-1]))
		*--end = '\0';
	return text + strspn(text, BLANKS);
}

/* Gives the line at *@text without blanks around it or its *@comment, and moves *@text past it. */
static char *next_line(char **text, const char **comment)
{
	char *rest = strsep(text, "\n");
	char *line = trim(strsep(&rest, "#"));

	*comment = "";
	if (rest)
		*comment = trim(rest);
	return line;
}

/* This sees all names of builtin.txt, so it does without the locale's functions. */
static bool is_in_name(char c)
{
	if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9'))
		return true;
	return c == '_' || c == '.' || c == '-' || c == '%';
}

size_t upmc_defined_name_length(const char *text)
{
	size_t length = 0;

	while (is_in_name(text[length]))
		length++;
	return length;
}

static bool take_word(const char **text, enum upmc_better better)
{
	const char *word = upmc_better_word(better), *rest = *text;
	size_t blanks;

	/* As with is_in_name(), this is for every line of builtin.txt. The word is in small letters. */
	for (; *word; word++, rest++)
		if ((*rest | 0x20) != *word)
			return false;
	blanks = strspn(rest, BLANKS);
	if (!blanks || !is_in_name(rest[blanks]))
		return false;
	*text = rest + blanks;
	return true;
}

enum upmc_better upmc_take_better(const char **text)
{
	if (take_word(text, UPMC_BETTER_LOWER))
		return UPMC_BETTER_LOWER;
	if (take_word(text, UPMC_BETTER_HIGHER))
		return UPMC_BETTER_HIGHER;
	return UPMC_BETTER_UNKNOWN;
}

/* Moves a CPU's name, and a "!" before it, from *@rest to *@end. Returns false if there is none. */
static bool move_cpu_name(char **end, const char **rest)
{
	size_t length;

	*rest += strspn(*rest, BLANKS);
	if (skip(rest, "!"))
		*(*end)++ = '!';
	*rest += strspn(*rest, BLANKS);
	length = upmc_defined_name_length(*rest);
	memmove(*end, *rest, length);
	*end += length;
	*rest += length;
	return length != 0;
}

/*
 * Returns NULL, or what is wrong. *@heading gets the form "a b+!c", or NULL if nothing is between the
 * brackets. That form starts where the bracket was, so it never overtakes what is still to be read.
 */
static const char *parse_heading(const char **heading, char *line)
{
	const char *rest = line + 1;
	char *end = line;

	*heading = NULL;
	rest += strspn(rest, BLANKS);
	while (*rest && *rest != ']') {
		/* A "!" right after a name could stand for "and not", or for "or not". */
		if (!move_cpu_name(&end, &rest) || *rest == '!')
			return "expected a heading such as [a b], [a+b] or [a+!b]";
		rest += strspn(rest, BLANKS);
		if (skip(&rest, "+")) {
			*end++ = '+';
		} else {
			*end++ = ' ';
			rest += strspn(rest, BLANKS ",;|");
		}
	}
	if (strcmp(rest, "]") != 0)
		return "a heading ends with \"]\", and has a line to itself";
	if (end == line)
		return NULL;
	if (end[-1] == '+')
		return "the heading has no name after its \"+\"";
	end[-1] = '\0';
	*heading = line;
	return NULL;
}

/* There must be room for ":uk" after it. */
static const char *check_name(const char *name)
{
	size_t length = upmc_defined_name_length(name);

	if (!length || name[length] || length > UPMC_MAX_NAME - 4)
		return "a name has 1 to 251 letters, digits, dots, hyphens and underscores";
	return NULL;
}

static const char *check_metric_name(const char *name)
{
	if (upmc_same_name(name, UPMC_TIME))
		return "that name stands for the elapsed time";
	if (strspn(name + upmc_defined_name_length(name), BLANKS))
		return "a name has no spaces, and only one \"higher\" or \"lower\" may stand before it";
	return check_name(name);
}

/* Returns NULL, or what is wrong. */
static const char *parse_definition(struct upmc_definition *item, char *line)
{
	char *name = trim(strsep(&line, "="));
	const size_t keyword = strlen("cpu");

	if (!line)
		return "expected NAME = FORMULA";
	item->name = name;
	item->better = upmc_take_better(&item->name);
	item->formula = trim(line);
	if (!*item->formula)
		return "the formula is missing";
	item->is_cpu = upmc_same_start(name, "cpu", keyword) && strspn(name + keyword, BLANKS);
	if (!item->is_cpu)
		return check_metric_name(item->name);

	/* Such a pattern would be valid, and would never match. */
	if (strpbrk(item->formula, BLANKS "\"'"))
		return "a pattern for CPU IDs has no spaces or quotation marks; put \"|\" between several";
	item->name = trim(name + keyword);
	return check_name(item->name);
}

int upmc_lines_parse(struct upmc_definition *items, size_t *nr, size_t capacity, char *text,
		     const char *file)
{
	struct upmc_definition item = { 0 };

	*nr = 0;
	for (item.line = 1; text; item.line++) {
		char *line = next_line(&text, &item.description);
		bool is_heading = *line == '[';
		const char *problem;

		if (!*line)
			continue;
		if (is_heading)
			problem = parse_heading(&item.heading, line);
		else
			problem = parse_definition(&item, line);
		if (problem)
			return upmc_fail(-EINVAL, "%.300s, line %u: %s", file, item.line, problem);
		if (is_heading) {
			item.heading_line = item.line;
			continue;
		}
		if (*nr == capacity)
			return upmc_fail(-E2BIG, "%.300s has too many definitions", file);
		items[(*nr)++] = item;
	}
	return 0;
}
