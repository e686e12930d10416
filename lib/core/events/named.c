// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Names with parts: [TABLE::]EVENT[:MASK]...[:MODIFIER]..., with dots for colons in perf's style.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "events/catalog.h"
#include "events/resolve.h"
#include "base/error.h"
#include "base/locale.h"

#define MAX_MODIFIERS 16

/* These point into a copy of the name. */
struct parts {
	const char *table;
	char *event;
	char *rest[UPMC_MAX_MASKS + MAX_MODIFIERS + 1]; /* without the levels; ends with NULL */
	uint32_t levels_on;
	uint32_t levels_off;
};

/* Notes @part and returns true if it is perf's u, k or uk, or libpfm4's u=1 or k=0. */
static bool take_level(struct parts *parts, const char *part)
{
	const char *value = part;
	uint32_t levels = 0;

	for (; *value == 'u' || *value == 'k'; value++)
		levels |= *value == 'u' ? UPMC_EVENT_USER : UPMC_EVENT_KERNEL;
	if (!levels)
		return false;
	if (!*value || !strcmp(value, "=1"))
		parts->levels_on |= levels;
	else if (!strcmp(value, "=0"))
		parts->levels_off |= levels;
	else
		return false;
	return true;
}

static bool is_modifier(const char *part)
{
	static const char *const flags[] = { "e", "edge", "i", "inv", "invert", "t" };

	for (size_t i = 0; i < ARRAY_SIZE(flags); i++)
		if (!strcmp(part, flags[i]))
			return true;
	return strchr(part, '=');
}

static int split(struct parts *parts, char *text, const char *name)
{
	unsigned int nr_masks = 0, nr_modifiers = 0;
	char *part = strstr(text, "::");

	if (part) {
		*part = '\0';
		parts->table = text;
		text = part + 2;
	}
	parts->event = strsep(&text, ":.");
	while ((part = strsep(&text, ":."))) {
		if (!*part)
			return upmc_fail(-EINVAL,
					 "\"%.200s\" has a colon or dot with nothing after it",
					 name);
		if (take_level(parts, part))
			continue;
		parts->rest[nr_masks + nr_modifiers] = part;
		if (is_modifier(part))
			nr_modifiers++;
		else
			nr_masks++;
		if (nr_masks > UPMC_MAX_MASKS || nr_modifiers > MAX_MODIFIERS)
			return upmc_fail(
				-E2BIG,
				"\"%.200s\" is past the limit of %d unit masks and %d modifiers",
				parts->event, UPMC_MAX_MASKS, MAX_MODIFIERS);
	}
	return 0;
}

static int set_levels(struct upmc_event *event, const struct parts *parts)
{
	uint32_t levels = event->abi.flags | parts->levels_on;

	if (!levels && parts->levels_off)
		levels = UPMC_BOTH_LEVELS & ~parts->levels_off;
	if (levels & parts->levels_off || parts->levels_off == UPMC_BOTH_LEVELS)
		return upmc_fail(
			-EINVAL,
			"the u and k modifiers of \"%.200s\" leave nothing to count, or contradict each other",
			event->name);
	event->abi.flags = levels;
	return 0;
}

static int fail_extra_part(const struct parts *parts)
{
	return upmc_fail(-EINVAL, "\"%s\" takes only :u and :k, not \"%.200s\"", parts->event,
			 parts->rest[0]);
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

static int resolve_by_catalog(struct upmc_event *event, char *name, const char *copy,
			      const struct parts *parts)
{
	const struct upmc_catalog *catalog = upmc_catalog();
	int index = upmc_catalog_lookup(catalog, parts->event);
	const struct upmc_entry *entry = index < 0 ? NULL : &catalog->entries[index];
	bool found;
	int err;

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
		return upmc_unknown_event(catalog, name);
	if (entry->info.kind == UPMC_KIND_VENDOR)
		return upmc_resolve_vendor(event, catalog->table, entry, parts->rest);
	if (parts->rest[0])
		return fail_extra_part(parts);
	return upmc_resolve_terms(event, entry->info.name);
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

static int resolve(struct upmc_event *event, char *name, char *copy)
{
	struct parts parts = { 0 };
	bool found;
	int err;

	err = split(&parts, copy, name);
	if (err)
		return err;
	err = set_levels(event, &parts);
	if (err)
		return err;

	/* "perf::" is how libpfm4 and PAPI spell perf's own events. */
	if (!parts.table || !strcmp(parts.table, "perf")) {
		err = resolve_as_perf(event, &parts, &found);
		if (err || found)
			return err;
	}
	/* A name with dots stays in lower case, so perf's table can resolve it without libpfm4. */
	if (!parts.table && strchr(name, '.')) {
		err = upmc_resolve_by_table(event, NULL, parts.event, parts.rest, &found);
		if (err || found)
			return err;
	}
	return resolve_by_catalog(event, name, copy, &parts);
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
