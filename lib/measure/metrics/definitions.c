// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "base/environment.h"
#include "base/error.h"
#include "base/locale.h"
#include "metrics/builtin.h"
#include "metrics/definitions.h"
#include "metrics/pattern.h"

int upmc_definitions_open(struct upmc_definitions *all)
{
	const char *path = upmc_setting(NULL, "UPMC_METRICS");
	int err;

	*all = (struct upmc_definitions){ .index = *upmc_builtin_index() };
	if (!path)
		return 0;
	err = upmc_user_file_get(&all->file, path);
	if (err)
		return err;
	all->index = all->file->index;
	return 0;
}

int upmc_definitions_prepend(struct upmc_definitions *all, const struct upmc_pair *formula)
{
	struct upmc_definition *item = malloc(sizeof(*item));

	if (!item)
		return upmc_no_memory();
	*item = (struct upmc_definition){
		.name = formula->key,
		.formula = formula->value,
		.description = "",
		.better = formula->better,
	};
	upmc_index_prepend(&all->index, item, 1);
	all->nr_prepended++;
	return 0;
}

void upmc_definitions_close(struct upmc_definitions *all)
{
	for (; all->nr_prepended; all->nr_prepended--) {
		struct upmc_definition *item = all->index.first;

		all->index.first = item->next;
		free(item);
	}
	upmc_user_file_put(all->file);
}

static bool pattern_matches(struct upmc_cpu *cpu, struct upmc_definition *item)
{
	bool matches = false;

	if (upmc_verdict_recall(cpu, item, &matches))
		return matches;
	if (item->is_builtin && strlen(cpu->id) <= UPMC_PATTERN_MAX_ID) {
		matches = upmc_pattern_matches(item->formula, cpu->id);
	} else if (upmc_match_cpu(&matches, cpu->id, item->formula)) {
		/* It is valid, so memory ran out. No verdict that follows from that may be kept. */
		cpu->number = 0;
	}
	upmc_verdict_note(cpu, item, matches);
	return matches;
}

/* A name of the user's hides a built-in one, but only from the user's own headings. */
static bool is_this_cpu(struct upmc_definitions *all, const char *name, size_t length,
			bool builtin_only)
{
	bool is_users = false;

	upmc_for_each_in_chain(item, &all->index, name, length) {
		if (!item->is_cpu || (builtin_only && !item->is_builtin) ||
		    !upmc_definition_is_named(item, name, length))
			continue;
		if (is_users && item->is_builtin)
			break;
		if (pattern_matches(&all->cpu, item))
			return true;
		/* The user may have several lines for a name, and builtin.txt has one. */
		if (item->is_builtin)
			break;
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
static bool heading_applies(struct upmc_definitions *all, const struct upmc_definition *item)
{
	const char *word = item->heading;

	while (*word) {
		if (word_applies(all, word, item->is_builtin))
			return true;
		word += strcspn(word, " ");
		word += strspn(word, " ");
	}
	return false;
}

static bool applies(struct upmc_definitions *all, struct upmc_definition *item)
{
	bool verdict;

	if (!item->heading)
		return true;
	if (!*all->cpu.id)
		upmc_cpu_identify(&all->cpu);
	if (upmc_verdict_recall(&all->cpu, item, &verdict))
		return verdict;
	verdict = heading_applies(all, item);
	upmc_verdict_note(&all->cpu, item, verdict);
	return verdict;
}

static bool defines(const struct upmc_definition *item, const char *name, bool builtin_only)
{
	if (builtin_only && !item->is_builtin)
		return false;
	return !item->is_cpu && upmc_same_name(item->name, name);
}

bool upmc_definition_exists(const struct upmc_definitions *all, const char *name, bool builtin_only)
{
	upmc_for_each_in_chain(item, &all->index, name, strlen(name))
		if (defines(item, name, builtin_only))
			return true;
	return false;
}

static struct upmc_definition *find(struct upmc_definitions *all, const char *name,
				    bool builtin_only)
{
	upmc_for_each_in_chain(item, &all->index, name, strlen(name))
		if (defines(item, name, builtin_only) && applies(all, item))
			return item;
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

/* This spares most definitions of a name the search for the first that applies. */
static bool is_ruled_out(const struct upmc_definitions *all, const struct upmc_definition *item)
{
	bool verdict;

	return upmc_verdict_recall(&all->cpu, item, &verdict) && !verdict;
}

bool upmc_definition_is_offered(struct upmc_definitions *all, const struct upmc_definition *item)
{
	if (item->name[0] == '_' || item->is_cpu || is_ruled_out(all, item))
		return false;
	return upmc_definition_find(all, item->name) == item;
}
