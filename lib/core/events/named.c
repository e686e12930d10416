// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Names with parts: [TABLE::]EVENT[:MASK]...[:MODIFIER]..., with dots for colons in perf's style.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "events/catalog.h"
#include "events/modes.h"
#include "events/resolve.h"
#include "base/error.h"
#include "base/locale.h"

#define MAX_MODIFIERS 16

/* These point into a copy of the name. */
struct parts {
	const char *table;
	char *event;
	char *rest[UPMC_MAX_MASKS + MAX_MODIFIERS + 1]; /* without the modes; ends with NULL */
	unsigned int nr_masks, nr_modifiers;
	struct upmc_modes modes;
};

static bool is_modifier(const char *part)
{
	static const char *const flags[] = { "e", "edge", "i", "inv", "invert", "t" };

	for (size_t i = 0; i < ARRAY_SIZE(flags); i++)
		if (!strcmp(part, flags[i]))
			return true;
	return strchr(part, '=');
}

/* Whether the part that split() has come to is a mask of the event, as RS is of RESOURCE_STALLS. */
static bool is_mask(const struct parts *parts)
{
	unsigned int position = parts->nr_masks + parts->nr_modifiers;
	const struct upmc_catalog *catalog;
	int index;

	if (upmc_is_raw(parts->event) || upmc_find_builtin(parts->event))
		return false;
	if (upmc_table_has(parts->event, parts->rest, position + 1))
		return true;
	catalog = upmc_catalog();
	index = upmc_catalog_lookup(catalog, parts->event);
	if (index < 0)
		return false;
	return upmc_catalog_lookup_mask(&catalog->entries[index], parts->rest[position]) >= 0;
}

/* Perf has nothing but its letters after a colon. */
static bool is_perfs_spelling(const char *name)
{
	for (const char *colon = strchr(name, ':'); colon; colon = strchr(colon + 1, ':'))
		if (!upmc_mode_letters_length(colon + 1))
			return false;
	return true;
}

/* Whether the same part, which is at @typed in @name, consists of perf's letters for modes. */
static bool is_letters(const struct parts *parts, const char *typed, const char *name)
{
	const char *part = parts->rest[parts->nr_masks + parts->nr_modifiers];

	if (typed[-1] != ':' || !upmc_mode_letters_length(typed))
		return false;
	/* libpfm4 has an e and an i of its own. */
	if (is_modifier(part) && !is_perfs_spelling(name))
		return false;
	return !is_mask(parts);
}

/* Notes @part, which is in lower case. In @name it is at @typed. */
static int add_part(struct parts *parts, char *part, char *typed, const char *name)
{
	char **place = &parts->rest[parts->nr_masks + parts->nr_modifiers];

	if (!*part)
		return upmc_fail(-EINVAL, "\"%.200s\" has a colon or dot with nothing after it",
				 name);
	*place = part;
	if (is_letters(parts, typed, name)) {
		upmc_take_mode_letters(&parts->modes, typed, strlen(part));
		*place = NULL;
		return 0;
	}
	for (size_t i = 0; part[i]; i++)
		typed[i] = part[i];
	if (upmc_take_mode_word(&parts->modes, part))
		*place = NULL;
	else if (is_modifier(part))
		parts->nr_modifiers++;
	else
		parts->nr_masks++;
	if (parts->nr_masks > UPMC_MAX_MASKS || parts->nr_modifiers > MAX_MODIFIERS)
		return upmc_fail(-E2BIG,
				 "\"%.200s\" is past the limit of %d unit masks and %d modifiers",
				 parts->event, UPMC_MAX_MASKS, MAX_MODIFIERS);
	return 0;
}

/* Takes apart @copy, which is @name in lower case. */
static int split(struct parts *parts, char *copy, char *name)
{
	char *text = copy, *part = strstr(copy, "::");

	if (part) {
		*part = '\0';
		parts->table = text;
		text = part + 2;
	}
	parts->event = strsep(&text, ":.");
	while ((part = strsep(&text, ":."))) {
		int err = add_part(parts, part, name + (part - copy), name);

		if (err)
			return err;
	}
	return 0;
}

static int fail_extra_part(const struct parts *parts)
{
	return upmc_fail(-EINVAL, "\"%s\" takes only modifiers such as :u and :k, not \"%.200s\"",
			 parts->event, parts->rest[0]);
}

/* Gives the event and its masks the catalogue's letter case. */
static void respell(char *name, const char *copy, const struct parts *parts,
		    const struct upmc_entry *entry)
{
	memcpy(name + (parts->event - copy), entry->info.name, strlen(parts->event));
	for (char *const *part = parts->rest; *part; part++) {
		int mask = upmc_catalog_lookup_mask(entry, *part);

		if (mask >= 0)
			memcpy(name + (*part - copy), entry->masks[mask].name, strlen(*part));
	}
}

static int fail_other_table(const char *name, const struct upmc_entry *entry)
{
	return upmc_fail(
		-EOPNOTSUPP,
		"\"%.200s\" is for another CPU than this one; without its prefix, it means this CPU's \"%s\"",
		name, entry->info.name);
}

static int fail_unknown(const struct upmc_catalog *catalog, const char *name)
{
	int err = upmc_refuse_foreign(name);

	if (err)
		return err;
	return upmc_unknown_event(catalog, name);
}

static bool has_vendors_spelling(const char *name, const struct upmc_entry *entry)
{
	return entry && !strncmp(name, entry->info.name, strlen(entry->info.name));
}

/* Perf means the loads by a cache's name alone, and libpfm4 may have another event of that name. */
static int fail_whole_cache(const struct upmc_event *event, const struct upmc_builtin *cache,
			    const struct upmc_entry *entry)
{
	if (!entry)
		return upmc_fail(
			-ENOENT,
			"\"%.200s\" is a cache and not an event; for what perf takes it to mean, write \"%s\"",
			event->name, cache->name);
	return upmc_fail(
		-EINVAL,
		"\"%.200s\" means different events to perf and to libpfm4; write \"%s\" or \"%s\"",
		event->name, cache->name, entry->info.name);
}

static int resolve_by_catalog(struct upmc_event *event, char *name, const char *copy,
			      const struct parts *parts)
{
	const struct upmc_catalog *catalog = upmc_catalog();
	int index = upmc_catalog_lookup(catalog, parts->event);
	const struct upmc_entry *entry = index < 0 ? NULL : &catalog->entries[index];
	const struct upmc_builtin *cache = upmc_find_whole_cache(parts->event);
	bool found;
	int err;

	if (cache && !parts->table && !parts->rest[0] && !has_vendors_spelling(name, entry))
		return fail_whole_cache(event, cache, entry);
	/* A built-in event gets here only behind a table's name, and no table has it. */
	if (entry && entry->info.kind < UPMC_KIND_VENDOR)
		return upmc_unknown_event(catalog, name);
	if (parts->table && (!catalog->table || !upmc_same_name(parts->table, catalog->table))) {
		if (entry)
			return fail_other_table(name, entry);
		return upmc_unknown_event(catalog, name);
	}
	if (entry && !strchr(name, '.'))
		respell(name, copy, parts, entry);

	err = upmc_resolve_by_table(event, catalog->table, parts->event, parts->rest, &found);
	if (err || found)
		return err;
	if (!entry)
		return fail_unknown(catalog, name);
	if (entry->info.kind == UPMC_KIND_VENDOR)
		return upmc_resolve_vendor(event, catalog->table, entry, parts->rest);
	if (parts->rest[0])
		return fail_extra_part(parts);
	return upmc_resolve_terms(event, NULL, entry->info.name);
}

/* Resolves a raw or built-in event, or else succeeds with *@found false. */
static int resolve_as_perf(struct upmc_event *event, const struct parts *parts, bool *found)
{
	const struct upmc_builtin *builtin;
	int err;

	*found = true;
	builtin = upmc_find_pfm_cache_event(parts->event, parts->rest);
	if (builtin)
		return upmc_resolve_builtin(event, builtin);

	builtin = upmc_find_builtin(parts->event);
	if (builtin) {
		upmc_respell_builtin(parts->event, builtin);
		err = upmc_resolve_builtin(event, builtin);
	} else if (upmc_is_raw(parts->event)) {
		err = upmc_resolve_raw(event, parts->event);
	} else {
		*found = false;
		return 0;
	}
	if (err)
		return err;
	if (parts->rest[0])
		return fail_extra_part(parts);
	return 0;
}

static int resolve_parts(struct upmc_event *event, char *name, const char *copy,
			 const struct parts *parts)
{
	bool found;
	int err;

	/* These tables are where libpfm4 and PAPI have perf's own events, and raw ones. */
	if (!parts->table || !strcmp(parts->table, "perf") || !strcmp(parts->table, "perf_raw")) {
		err = resolve_as_perf(event, parts, &found);
		if (err || found)
			return err;
	}
	/* A name with dots stays in lower case, so perf's table can resolve it without libpfm4. */
	if (!parts->table && strchr(name, '.')) {
		err = upmc_resolve_by_table(event, NULL, parts->event, parts->rest, &found);
		if (err || found)
			return err;
	}
	return resolve_by_catalog(event, name, copy, parts);
}

static int resolve(struct upmc_event *event, char *name, char *copy)
{
	struct parts parts = { 0 };
	int err;

	upmc_lower_all(copy);
	err = split(&parts, copy, name);
	if (err)
		return err;
	err = resolve_parts(event, name, copy, &parts);
	if (err)
		return err;
	return upmc_apply_modes(event, &parts.modes);
}

int upmc_resolve_named(struct upmc_event *event, char *name)
{
	char *copy;
	int err;

	copy = strdup(name);
	if (!copy)
		return upmc_no_memory();
	err = resolve(event, name, copy);
	free(copy);
	return err;
}
