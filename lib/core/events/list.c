// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Event lists: from text as people type it to clean names, and from those to events. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/macros.h"
#include "events/modes.h"
#include "events/resolve.h"
#include "base/error.h"

/* Clean names, each with its terminator, one after the other. */
struct names {
	unsigned int nr;
	size_t size;
	size_t room; /* the size of the allocation */
	char *text;
};

static bool is_separator(char c)
{
	return c == ',' || c == ';' || c == '\n' || c == '\r';
}

/* The length of the space or quotation mark at @p, or 0. Word processors put in the long ones. */
static size_t blank_length(const char *p)
{
	static const char *const blanks[] = { " ",	"\t",	  "\"",	    "'",      "\u00a0",
					      "\ufeff", "\u2018", "\u2019", "\u201c", "\u201d" };

	for (size_t i = 0; i < ARRAY_SIZE(blanks); i++)
		if (blanks[i][0] == p[0] && !strncmp(p, blanks[i], strlen(blanks[i])))
			return strlen(blanks[i]);
	return 0;
}

/* Whether the word at @p has perf's letters for modes, after the start of a name up to @out. */
static bool starts_letters(const char *p, const char *start, const char *out)
{
	if (out == start || (out[-1] != ':' && out[-1] != '/'))
		return false;
	return upmc_mode_letters_length(p);
}

/* Of those letters, these mean the same in either case. */
static char clean_letter(char c)
{
	if (c == 'U' || c == 'K' || c == 'P')
		return upmc_lower(c);
	return c;
}

/* Perf spells these caches otherwise, and means other events by them, so their capitals stay. */
static bool is_vendors_cache(const char *p)
{
	static const char *const caches[] = { "L1D", "L1I", "DTLB", "ITLB" };

	for (size_t i = 0; i < ARRAY_SIZE(caches); i++) {
		size_t length = strlen(caches[i]);

		if (strncmp(p, caches[i], length) != 0)
			continue;
		if (!upmc_is_word_character(upmc_lower(p[length])) && !strspn(p + length, "./"))
			return true;
	}
	return false;
}

/*
 * Copies the name at *@text without blanks, and moves *@text past it. The copy is in lower case,
 * apart from those two kinds of words. Between the slashes of cpu/.../ nothing ends a name. Returns
 * the end of the copy, or NULL with *@text at a character that no name has.
 */
static char *copy_name(char *out, const char **text)
{
	bool in_terms = false, keeps_case = false, after_blank = false;
	const char *p = *text, *start = out;

	/* Most names have only small letters, which need no cleaning. */
	while (*p >= 'a' && *p <= 'z')
		*out++ = *p++;
	for (; *p; p++) {
		char c = upmc_lower(*p);

		if (upmc_is_word_character(c)) {
			/* A blank between two words separates them: as terms, or else as names. */
			if (after_blank && out > start) {
				if (in_terms && upmc_is_word_character(out[-1]))
					*out++ = ',';
				else if (!in_terms &&
					 (upmc_is_word_character(out[-1]) || out[-1] == '/'))
					break;
			}
			if (out == start && is_vendors_cache(p))
				keeps_case = true;
			if (!in_terms && starts_letters(p, start, out))
				keeps_case = true;
			if (keeps_case)
				c = clean_letter(*p);
		} else if (is_separator(c)) {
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
				*text = p;
				return NULL;
			}
			p += length - 1;
			after_blank = true;
			continue;
		}
		if (c == ':' || c == '/')
			keeps_case = false;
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

/* Perf lets a word that is no event stand right before a group's brace. */
static bool is_name_of_group(const char *name, const char *rest)
{
	if (*rest != '{' || !*name || !upmc_is_word_character(upmc_lower(rest[-1])))
		return false;
	return !strpbrk(name, ":/.") && !upmc_is_raw(name) && !upmc_find_builtin(name);
}

/* As upmc_event_list_next(), and stores the item's length in @length. */
static int copy_item(const char *list, const char **text, char *name, size_t *length)
{
	char *end;

	end = copy_name(name, text);
	if (!end)
		return bad_character(list, *text);
	*end = '\0';
	if (is_name_of_group(name, *text))
		end = name;
	if (end == name && **text == '{') {
		size_t closing = strcspn(*text + 1, "{}") + 1;

		if ((*text)[closing] != '}')
			return upmc_fail(-EINVAL,
					 "the brace at byte %td of the event list is not closed",
					 *text - list + 1);
		end = mempcpy(name, *text, closing + 1);
		*text += closing + 1;
		if (**text == ':')
			end = copy_name(end, text);
	}
	if (!end || (end == name && **text == '}'))
		return bad_character(list, *text);
	*end = '\0';
	*length = end - name;
	return 0;
}

UPMC_PRIVATE int upmc_event_list_next(const char *list, const char **text, char *name)
{
	size_t unused;

	return copy_item(list, text, name, &unused);
}

/* Gives the place of the next name, with room for @length bytes and a terminator, or NULL. */
static char *next_place(struct names *names, size_t length)
{
	size_t room = names->size + length + 1;

	if (room > names->room) {
		char *text = realloc(names->text, room);

		if (!text)
			return NULL;
		names->text = text;
		names->room = room;
	}
	return names->text + names->size;
}

/* Adds the name that has been written to the next place, unless it is empty. */
static int keep_name(struct names *names, size_t length)
{
	if (!length)
		return 0;
	if (names->nr == UPMC_MAX_EVENTS)
		return upmc_fail(-E2BIG, "the list has more than the limit of %d events",
				 UPMC_MAX_EVENTS);
	names->size += length + 1;
	names->nr++;
	return 0;
}

/* A set is one group anyway, so braces only give their modifiers, @suffix, to each member. */
static int add_members(struct names *names, const char *group, const char *suffix)
{
	const char *rest = group + 1;
	int err;

	while (*rest) {
		char *name = next_place(names, strlen(rest) + strlen(suffix));
		size_t length = 0;

		if (!name)
			return upmc_no_memory();
		err = copy_item(group, &rest, name, &length);
		if (err)
			return err;
		if (length)
			length = stpcpy(name + length, suffix) - name;
		err = keep_name(names, length);
		if (err)
			return err;
	}
	return 0;
}

/* Adds a group such as "{a,b}:u". Its members will overwrite @item, so this works on a copy. */
static int add_group(struct names *names, const char *item)
{
	char *group, *suffix;
	int err;

	group = strdup(item);
	if (!group)
		return upmc_no_memory();
	suffix = strchr(group, '}');
	*suffix++ = '\0';
	err = add_members(names, group, suffix);
	free(group);
	return err;
}

static int split(struct names *names, const char *list)
{
	const char *rest = list, *end = list + strnlen(list, UPMC_MAX_LIST_BYTES + 1);
	int err;

	if (end - list > UPMC_MAX_LIST_BYTES)
		return upmc_fail(-E2BIG, "the event list is longer than the limit of %d bytes",
				 UPMC_MAX_LIST_BYTES);
	while (rest < end) {
		char *item = next_place(names, end - rest);
		size_t length = 0;

		if (!item)
			return upmc_no_memory();
		err = copy_item(list, &rest, item, &length);
		if (err)
			return err;
		if (*item == '{')
			err = add_group(names, item);
		else
			err = keep_name(names, length);
		if (err)
			return err;
	}
	if (!names->nr)
		return upmc_fail(-EINVAL, "the event list is empty; name one, such as \"cycles\"");
	return 0;
}

static int resolve_name(struct upmc_event *event, char *name)
{
	const struct upmc_builtin *builtin;

	if (upmc_is_raw(name))
		return upmc_resolve_raw(event, name);
	builtin = upmc_find_builtin(name);
	if (builtin) {
		upmc_respell_builtin(name, builtin);
		return upmc_resolve_builtin(event, builtin);
	}
	if (strchr(name, '/'))
		return upmc_resolve_slashes(event, name);
	return upmc_resolve_named(event, name);
}

/* Makes an event of the name from @name to @end, with @levels unless the name has its own. */
static int resolve(struct upmc_event *event, char *name, char *end, uint32_t levels)
{
	char saved;
	int err;

	*event = (struct upmc_event){ .name = name, .abi.config = UPMC_NO_CONFIG };
	event->abi.flags = upmc_take_levels(name, &end);

	/* The resolvers see the name without its :u or :k, but the event keeps them. */
	saved = *end;
	*end = '\0';
	err = resolve_name(event, name);
	*end = saved;

	if (!(event->abi.flags & UPMC_BOTH_LEVELS))
		event->abi.flags |= levels;
	return err;
}

/* The list's allocation also holds a copy of the names, behind the events. */
static int make_list(struct upmc_event_list **result, const struct names *names, uint32_t levels)
{
	struct upmc_event_list *list;
	char *name;
	int err;

	list = malloc(sizeof(*list) + names->nr * sizeof(*list->events) + names->size);
	if (!list)
		return upmc_no_memory();
	name = memcpy(&list->events[names->nr], names->text, names->size);

	list->nr = 0;
	while (list->nr < names->nr) {
		struct upmc_event *event = &list->events[list->nr++];
		char *end = name + strlen(name);

		err = resolve(event, name, end, levels);
		if (err) {
			upmc_event_list_free(list);
			return err;
		}
		name = end + 1;
	}
	*result = list;
	return 0;
}

int upmc_event_list_parse(struct upmc_event_list **list, const char *text, uint32_t levels)
{
	struct names names = { 0 };
	int err;

	*list = NULL;
	err = split(&names, text ?: "");
	if (!err)
		err = make_list(list, &names, levels);
	free(names.text);
	return err;
}

void upmc_event_list_free(struct upmc_event_list *list)
{
	if (!list)
		return;
	for (unsigned int i = 0; i < list->nr; i++)
		free(list->events[i].storage);
	free(list);
}
