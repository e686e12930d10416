// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "base/environment.h"
#include "base/error.h"
#include "base/locale.h"
#include "base/sysfs.h"
#include "events/pmu.h"
#include "events/table.h"
#include "metrics/builtin.h"
#include "metrics/definitions.h"
#include "metrics/parser.h"

#define BLANKS " \t\r"
#define BYTE_ORDER_MARK "\ufeff"

static char *trim(char *text)
{
	char *end = strchr(text, '\0');

	while (end > text && strchr(BLANKS, end[-1]))
		*--end = '\0';
	return text + strspn(text, BLANKS);
}

/* There must be room for ":uk" after it. */
static bool is_valid_name(const char *name)
{
	for (const char *c = name; *c; c++)
		if (*c == ':' || !(upmc_is_name_character(*c) || *c == '-'))
			return false;
	return *name && strlen(name) <= UPMC_MAX_NAME - 4;
}

/* Returns NULL, or what is wrong with the line. */
static const char *parse_line(struct upmc_definition *item, char *line)
{
	char *name = trim(strsep(&line, "="));

	if (!line)
		return "expected NAME = FORMULA";
	item->is_cpu = !strncmp(name, "cpu ", strlen("cpu "));
	if (item->is_cpu)
		name = trim(name + strlen("cpu "));
	item->name = name;
	item->formula = trim(line);
	if (!is_valid_name(name))
		return "a name has 1 to 251 letters, digits, dots, hyphens and underscores";
	if (!*item->formula)
		return "the formula is missing";
	return NULL;
}

static bool is_heading(const char *line)
{
	return line[0] == '[' && line[strlen(line) - 1] == ']';
}

/* Gives what is between the brackets, or NULL if nothing is. */
static const char *parse_heading(char *line)
{
	line[strlen(line) - 1] = '\0';
	line = trim(line + 1);
	return *line ? line : NULL;
}

static int make_room(struct upmc_definitions *all)
{
	size_t capacity = 2 * all->nr + 1;
	struct upmc_definition *items;

	if (all->nr < all->capacity)
		return 0;
	items = reallocarray(all->items, capacity, sizeof(*items));
	if (!items)
		return upmc_no_memory();
	all->items = items;
	all->capacity = capacity;
	return 0;
}

int upmc_definitions_add(struct upmc_definitions *all, char *text, const char *file)
{
	const char *heading = NULL;

	if (!strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)))
		text += strlen(BYTE_ORDER_MARK);
	for (unsigned int number = 1; text; number++) {
		struct upmc_definition item = { .description = "", .heading = heading };
		char *comment = strsep(&text, "\n");
		char *line = trim(strsep(&comment, "#"));
		const char *problem;
		int err;

		if (!*line)
			continue;
		if (is_heading(line)) {
			heading = parse_heading(line);
			continue;
		}
		problem = parse_line(&item, line);
		if (problem)
			return upmc_fail(-EINVAL, "%.300s, line %u: %s", file, number, problem);
		if (comment)
			item.description = trim(comment);
		err = make_room(all);
		if (err)
			return err;
		all->items[all->nr++] = item;
	}
	return 0;
}

int upmc_definitions_prepend(struct upmc_definitions *all, const char *name, const char *formula)
{
	int err = make_room(all);

	if (err)
		return err;
	memmove(all->items + 1, all->items, all->nr * sizeof(*all->items));
	all->items[0] =
		(struct upmc_definition){ .name = name, .formula = formula, .description = "" };
	all->nr++;
	return 0;
}

static int add_users_file(struct upmc_definitions *all, const char *path)
{
	int err = upmc_read_file(&all->user_text, path, UPMC_MAX_METRIC_FILE_BYTES);

	if (err == -EFBIG)
		return upmc_fail(-E2BIG, "UPMC_METRICS: %.300s is over the limit of 256 KiB", path);
	if (err)
		return upmc_fail(-EINVAL, "UPMC_METRICS: cannot read %.300s: %s", path,
				 err == -EILSEQ ? "it is not UTF-8 text" : strerror(-err));
	err = upmc_definitions_add(all, all->user_text, path);
	if (err)
		return err;
	/* A bad regular expression is reported now, while its file is known. */
	for (size_t i = 0; i < all->nr; i++) {
		struct upmc_definition *item = &all->items[i];
		bool matches;

		if (item->is_cpu && upmc_match_cpu(&matches, "", item->formula))
			return upmc_fail(-EINVAL, "%.300s: %s", path, upmc_errmsg());
	}
	return 0;
}

int upmc_definitions_open(struct upmc_definitions *all)
{
	const char *path = upmc_setting(NULL, "UPMC_METRICS");

	*all = (struct upmc_definitions){ 0 };
	if (path) {
		int err = add_users_file(all, path);

		if (err)
			return err;
	}
	all->builtin_text = strdup(upmc_builtin_metrics);
	if (!all->builtin_text)
		return upmc_no_memory();
	return upmc_definitions_add(all, all->builtin_text, "builtin.txt");
}

void upmc_definitions_close(struct upmc_definitions *all)
{
	free(all->user_text);
	free(all->builtin_text);
	free(all->items);
}

static void identify_cpu(struct upmc_definitions *all)
{
	struct upmc_pmu_info pmu;
	unsigned int nr_pmus = upmc_pmu_of_cpu(&pmu, -1);

	upmc_cpu_id(all->cpu_id, nr_pmus ? &pmu : NULL);
	if (nr_pmus > 1)
		memcpy(all->pmu, pmu.name, sizeof(all->pmu));
}

static bool is_this_cpu(struct upmc_definitions *all, const char *name, size_t length)
{
	if (!*all->cpu_id)
		identify_cpu(all);
	for (size_t i = 0; i < all->nr; i++) {
		struct upmc_definition *item = &all->items[i];

		if (!item->is_cpu || strlen(item->name) != length ||
		    !upmc_same_start(item->name, name, length))
			continue;
		if (!item->compared)
			upmc_match_cpu(&item->matches, all->cpu_id, item->formula);
		item->compared = true;
		return item->matches;
	}
	return false;
}

/* A word of a heading, such as "skylake+smt", applies if each of its names does. */
static bool word_applies(struct upmc_definitions *all, const char *word)
{
	for (;;) {
		size_t length = strcspn(word, BLANKS "+");

		if (!is_this_cpu(all, word, length))
			return false;
		if (word[length] != '+')
			return true;
		word += length + 1;
	}
}

/* A heading applies if any of its words does. */
static bool heading_applies(struct upmc_definitions *all, const char *heading)
{
	while (*heading) {
		if (word_applies(all, heading))
			return true;
		heading += strcspn(heading, BLANKS);
		heading += strspn(heading, BLANKS);
	}
	return false;
}

static bool defines(const struct upmc_definition *item, const char *name)
{
	return !item->is_cpu && upmc_same_name(item->name, name);
}

bool upmc_definition_exists(const struct upmc_definitions *all, const char *name)
{
	for (size_t i = 0; i < all->nr; i++) {
		struct upmc_definition *item = &all->items[i];

		if (defines(item, name))
			return true;
	}
	return false;
}

struct upmc_definition *upmc_definition_find(struct upmc_definitions *all, const char *name)
{
	for (size_t i = 0; i < all->nr; i++) {
		struct upmc_definition *item = &all->items[i];

		if (defines(item, name) && (!item->heading || heading_applies(all, item->heading)))
			return item;
	}
	return NULL;
}

bool upmc_definition_is_in(const struct upmc_definition *item, const char *name)
{
	size_t length = strlen(name);

	return !item->is_cpu && upmc_same_start(item->name, name, length) &&
	       (!item->name[length] || item->name[length] == '.');
}

bool upmc_definition_is_offered(struct upmc_definitions *all, const struct upmc_definition *item)
{
	return item->name[0] != '_' && upmc_definition_find(all, item->name) == item;
}
