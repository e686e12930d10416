// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Event lists: from text as people type it to clean names, and from those to events. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/macros.h"
#include "events/resolve.h"
#include "base/error.h"

/* Clean names, each with its terminator, one after the other. */
struct names {
	unsigned int nr;
	size_t size;
	char *text;
};

static bool is_word(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '-' || c == '_';
}

/* The length of the space or quotation mark at @p, also of those that word processors put in. */
static size_t blank_length(const char *p)
{
	static const char *const blanks[] = { " ",	"\t",	  "\"",	    "'",      "\u00a0",
					      "\ufeff", "\u2018", "\u2019", "\u201c", "\u201d" };

	for (size_t i = 0; i < ARRAY_SIZE(blanks); i++)
		if (blanks[i][0] == p[0] && !strncmp(p, blanks[i], strlen(blanks[i])))
			return strlen(blanks[i]);
	return 0;
}

/*
 * Copies the name at *@text in lower case and without blanks, and moves *@text past it. Between
 * the slashes of cpu/.../ nothing ends a name. Returns the end of the copy, or NULL at a
 * character that no name has.
 */
static char *copy_name(char *out, const char **text)
{
	bool in_terms = false, after_blank = false;
	const char *p = *text, *start = out;

	for (; *p; p++) {
		char c = *p >= 'A' && *p <= 'Z' ? (char)(*p - 'A' + 'a') : *p;

		if (is_word(c)) {
			if (after_blank && out > start && !in_terms &&
			    (is_word(out[-1]) || out[-1] == '/'))
				break;
			if (after_blank && in_terms && is_word(out[-1]))
				*out++ = ',';
		} else if (c == ',' || c == ';' || c == '\n' || c == '\r') {
			if (!in_terms) {
				p++;
				break;
			}
			c = ',';
		} else if ((c == '{' || c == '}') && !in_terms) {
			break;
		} else if (c == '/') {
			in_terms = !in_terms;
		} else if (c != ':' && c != '.' && c != '=') {
			size_t length = blank_length(p);

			if (!length) {
				out = NULL;
				break;
			}
			p += length - 1;
			after_blank = true;
			continue;
		}
		after_blank = false;
		*out++ = c;
	}
	*text = p;
	return out;
}

static int bad_character(const char *list, const char *p)
{
	if (*p > ' ' && *p <= '~')
		return upmc_fail(-EINVAL, "the event list has a stray '%c' at byte %td", *p,
				 p - list + 1);
	return upmc_fail(-EINVAL, "the event list has the stray byte 0x%02x at byte %td",
			 (unsigned char)*p, p - list + 1);
}

UPMC_PRIVATE int upmc_event_list_next(const char *list, const char **text, char *name)
{
	char *end = copy_name(name, text);

	if (end == name && **text == '{') {
		size_t length = strcspn(*text + 1, "{}") + 1;

		if ((*text)[length] != '}')
			return upmc_fail(-EINVAL,
					 "the brace at byte %td of the event list is not closed",
					 *text - list + 1);
		end = mempcpy(name, *text, length + 1);
		*text += length + 1;
		end = **text == ':' ? copy_name(end, text) : end;
	}
	if (!end || (end == name && **text == '}'))
		return bad_character(list, *text);
	*end = '\0';
	return 0;
}

static int add_name(struct names *names, const char *name, const char *suffix)
{
	size_t size = names->size + strlen(name) + strlen(suffix) + 1;
	char *text;

	if (!*name)
		return 0;
	if (++names->nr > UPMC_MAX_EVENTS)
		return upmc_fail(-E2BIG, "the list has more than the limit of %d events",
				 UPMC_MAX_EVENTS);
	text = realloc(names->text, size);
	if (!text)
		return upmc_no_memory();
	stpcpy(stpcpy(text + names->size, name), suffix);
	names->text = text;
	names->size = size;
	return 0;
}

/* A set is one group anyway, so braces only give their modifiers to each member. */
static int add_group(struct names *names, char *group, char *name)
{
	char *suffix = strchr(group, '}');
	int err = 0;

	*suffix++ = '\0';
	for (const char *p = group + 1; !err && *p;)
		err = upmc_event_list_next(group, &p, name) ?: add_name(names, name, suffix);
	return err;
}

static int split(struct names *names, const char *list)
{
	const char *p = list ? list : "";
	size_t length = strnlen(p, UPMC_MAX_LIST_BYTES + 1);
	char *item;
	int err = 0;

	if (length > UPMC_MAX_LIST_BYTES)
		return upmc_fail(-E2BIG, "the event list is longer than the limit of %d bytes",
				 UPMC_MAX_LIST_BYTES);
	item = malloc(2 * (length + 1));
	if (!item)
		return upmc_no_memory();
	while (!err && *p)
		err = upmc_event_list_next(list, &p, item) ?:
			      *item == '{' ? add_group(names, item, item + length + 1) :
					     add_name(names, item, "");
	free(item);
	if (!err && !names->nr)
		return upmc_fail(-EINVAL, "the event list is empty; name one, such as \"cycles\"");
	return err;
}

static int resolve(struct upmc_event *event, char *name, char *end, uint32_t levels)
{
	uint32_t own = upmc_take_levels(name, &end);
	char suffix = *end;
	int err;

	*event = (struct upmc_event){ .name = name,
				      .abi = { .config = UPMC_NO_CONFIG, .flags = own } };
	*end = '\0';
	err = upmc_resolve_fixed(event, name);
	if (err == UPMC_NO_MATCH)
		err = strchr(name, '/') ? upmc_resolve_terms(event, name) :
					  upmc_resolve_named(event, name);
	*end = suffix;

	if (!(event->abi.flags & UPMC_BOTH_LEVELS))
		event->abi.flags |= levels;
	return err;
}

UPMC_PRIVATE int upmc_event_list_parse(struct upmc_event_list **list, const char *text,
				       uint32_t levels)
{
	struct upmc_event_list *parsed = NULL;
	struct names names = { 0 };
	int err = split(&names, text);
	char *name = NULL;

	*list = NULL;
	if (!err)
		parsed = malloc(sizeof(*parsed) + names.nr * sizeof(*parsed->events) + names.size);
	if (parsed)
		name = memcpy(&parsed->events[names.nr], names.text, names.size);
	free(names.text);
	if (!parsed)
		return err ?: upmc_no_memory();

	for (parsed->nr = 0; parsed->nr < names.nr;) {
		char *end = name + strlen(name);

		err = resolve(&parsed->events[parsed->nr++], name, end, levels);
		if (err) {
			upmc_event_list_free(parsed);
			return err;
		}
		name = end + 1;
	}
	*list = parsed;
	return 0;
}

UPMC_PRIVATE void upmc_event_list_free(struct upmc_event_list *list)
{
	if (!list)
		return;
	for (unsigned int i = 0; i < list->nr; i++)
		free(list->events[i].storage);
	free(list);
}
