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
#include "metrics/lines.h"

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
	struct upmc_definition item = { .is_builtin = text == all->builtin_text };

	if (!item.is_builtin)
		upmc_lines_clean(text);
	for (unsigned int number = 1; text; number++) {
		char *line = upmc_lines_next(&text, &item.description);
		bool is_heading = *line == '[';
		const char *problem;
		int err;

		if (!*line)
			continue;
		if (is_heading)
			problem = upmc_parse_heading(&item.heading, line);
		else
			problem = upmc_parse_definition(&item, line);
		if (problem)
			return upmc_fail(-EINVAL, "%.300s, line %u: %s", file, number, problem);
		if (is_heading) {
			item.heading_line = number;
			continue;
		}
		err = make_room(all);
		if (err)
			return err;
		item.line = number;
		all->items[all->nr++] = item;
	}
	return 0;
}

int upmc_definitions_prepend(struct upmc_definitions *all, const struct upmc_pair *formula)
{
	int err = make_room(all);

	if (err)
		return err;
	memmove(all->items + 1, all->items, all->nr * sizeof(*all->items));
	all->items[0] = (struct upmc_definition){
		.name = formula->key,
		.formula = formula->value,
		.description = "",
		.better = formula->better,
	};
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
	return upmc_definitions_add(all, all->user_text, path);
}

static bool names_cpu(const struct upmc_definition *item, const char *name, size_t length)
{
	return item->is_cpu && upmc_same_start(item->name, name, length) && !item->name[length];
}

static bool cpu_exists(const struct upmc_definitions *all, const char *name, size_t length)
{
	for (size_t i = 0; i < all->nr; i++)
		if (names_cpu(&all->items[i], name, length))
			return true;
	return false;
}

static int check_heading(const struct upmc_definitions *all, const struct upmc_definition *item,
			 const char *path)
{
	const char *name = item->heading;

	while (name && *name) {
		size_t length;

		name += strspn(name, " +!");
		length = strcspn(name, " +");
		if (!cpu_exists(all, name, length))
			return upmc_fail(
				-EINVAL,
				"%.300s, line %u: no line \"cpu NAME = PATTERN\" defines \"%.*s\"",
				path, item->heading_line, (int)length, name);
		name += length;
	}
	return 0;
}

/* These faults are reported for all lines, since they would keep a line from ever applying. */
static int check_users_file(const struct upmc_definitions *all, const char *path)
{
	unsigned int checked_line = 0;

	for (const struct upmc_definition *item = all->items; !item->is_builtin; item++) {
		bool matches;
		int err;

		if (item->is_cpu && upmc_match_cpu(&matches, "", item->formula))
			return upmc_fail(-EINVAL, "%.300s, line %u: %s", path, item->line,
					 upmc_errmsg());
		if (item->heading_line == checked_line)
			continue;
		err = check_heading(all, item, path);
		if (err)
			return err;
		checked_line = item->heading_line;
	}
	return 0;
}

int upmc_definitions_open(struct upmc_definitions *all)
{
	const char *path = upmc_setting(NULL, "UPMC_METRICS");
	int err;

	*all = (struct upmc_definitions){ 0 };
	if (path) {
		err = add_users_file(all, path);
		if (err)
			return err;
	}
	all->builtin_text = strdup(upmc_builtin_metrics);
	if (!all->builtin_text)
		return upmc_no_memory();
	err = upmc_definitions_add(all, all->builtin_text, "builtin.txt");
	if (err || !path)
		return err;
	return check_users_file(all, path);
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

/* A name of the user's hides a built-in one, but only from the user's own headings. */
static bool is_this_cpu(struct upmc_definitions *all, const char *name, size_t length,
			bool builtin_only)
{
	bool is_users = false;

	if (!*all->cpu_id)
		identify_cpu(all);
	for (size_t i = 0; i < all->nr; i++) {
		struct upmc_definition *item = &all->items[i];

		if (!names_cpu(item, name, length) || (builtin_only && !item->is_builtin))
			continue;
		if (is_users && item->is_builtin)
			break;
		if (!item->compared)
			upmc_match_cpu(&item->matches, all->cpu_id, item->formula);
		item->compared = true;
		/* The user may have several lines for a name, and builtin.txt has one. */
		if (item->matches || item->is_builtin)
			return item->matches;
		is_users = true;
	}
	return false;
}

/* A word of a heading, such as "skylake+!smt", applies if each of its parts does. */
static bool word_applies(struct upmc_definitions *all, const char *word, bool builtin_only)
{
	for (;;) {
		bool negated = *word == '!';
		size_t length;

		if (negated)
			word++;
		length = strcspn(word, " +");
		if (is_this_cpu(all, word, length, builtin_only) == negated)
			return false;
		if (word[length] != '+')
			return true;
		word += length + 1;
	}
}

/* A heading applies if any of its words does. */
static bool applies(struct upmc_definitions *all, const struct upmc_definition *item)
{
	const char *word = item->heading;

	if (!word)
		return true;
	while (*word) {
		if (word_applies(all, word, item->is_builtin))
			return true;
		word += strcspn(word, " ");
		word += strspn(word, " ");
	}
	return false;
}

static bool defines(const struct upmc_definition *item, const char *name, bool builtin_only)
{
	if (builtin_only && !item->is_builtin)
		return false;
	return !item->is_cpu && upmc_same_name(item->name, name);
}

bool upmc_definition_exists(const struct upmc_definitions *all, const char *name, bool builtin_only)
{
	for (size_t i = 0; i < all->nr; i++)
		if (defines(&all->items[i], name, builtin_only))
			return true;
	return false;
}

static struct upmc_definition *find(struct upmc_definitions *all, const char *name,
				    bool builtin_only)
{
	for (size_t i = 0; i < all->nr; i++) {
		struct upmc_definition *item = &all->items[i];

		if (defines(item, name, builtin_only) && applies(all, item))
			return item;
	}
	return NULL;
}

struct upmc_definition *upmc_definition_find(struct upmc_definitions *all, const char *name)
{
	return find(all, name, false);
}

struct upmc_definition *upmc_definition_find_builtin(struct upmc_definitions *all, const char *name)
{
	return find(all, name, true);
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
