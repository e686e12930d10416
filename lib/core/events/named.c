// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Names with parts: [TABLE::]EVENT[:MASK]...[:MODIFIER]..., with dots for colons in perf's style. */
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

/* perf's u, k and uk, and libpfm4's u=1 and k=0. */
static bool take_level(struct parts *parts, const char *part)
{
	size_t letters = strspn(part, "uk");
	bool off = !strcmp(part + letters, "=0");
	uint32_t *levels = off ? &parts->levels_off : &parts->levels_on;

	if (!letters || (part[letters] && !off && strcmp(part + letters, "=1") != 0))
		return false;
	while (letters--)
		*levels |= part[letters] == 'u' ? UPMC_EVENT_USER : UPMC_EVENT_KERNEL;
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
		if (is_modifier(part) ? ++nr_modifiers > MAX_MODIFIERS :
					++nr_masks > UPMC_MAX_MASKS)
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

static int takes_no_parts(const struct parts *parts)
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

static int resolve_by_catalog(struct upmc_event *event, char *name, const char *copy,
			      const struct parts *parts)
{
	const struct upmc_catalog *catalog = upmc_catalog();
	int index = upmc_catalog_lookup(catalog, parts->event), err;
	const struct upmc_entry *entry = index < 0 ? NULL : &catalog->entries[index];

	if (entry && entry->info.kind < UPMC_KIND_VENDOR)
		return upmc_unknown_event(name);
	if (parts->table && (!catalog->table || !upmc_same_name(parts->table, catalog->table)))
		return !entry ?
			       upmc_unknown_event(name) :
			       upmc_fail(
				       -EOPNOTSUPP,
				       "\"%.200s\" is for another CPU than this one; without its prefix, it means this CPU's \"%s\"",
				       name, entry->info.name);
	if (entry && !strchr(name, '.'))
		respell(name, copy, parts, entry);

	err = upmc_resolve_tabled(event, catalog->table, parts->event, parts->rest);
	if (err != UPMC_NO_MATCH)
		return err;
	if (!entry)
		return upmc_unknown_event(name);
	if (entry->info.kind == UPMC_KIND_VENDOR)
		return upmc_resolve_vendor(event, index, parts->rest);
	return parts->rest[0] ? takes_no_parts(parts) : upmc_resolve_sysfs(event, entry->info.name);
}

static int resolve(struct upmc_event *event, char *name, char *copy)
{
	struct parts parts = { 0 };
	int err;

	err = split(&parts, copy, name);
	if (!err)
		err = set_levels(event, &parts);
	if (err)
		return err;

	/* "perf::" is how libpfm4 and PAPI spell perf's own events. */
	if (!parts.table || !strcmp(parts.table, "perf")) {
		err = upmc_resolve_pfm_cache(event, parts.event, parts.rest);
		if (err != UPMC_NO_MATCH)
			return err;
		err = upmc_resolve_fixed(event, parts.event);
		if (err != UPMC_NO_MATCH)
			return !err && parts.rest[0] ? takes_no_parts(&parts) : err;
	}
	/* A name in perf's spelling keeps its letter case, and so can do without the catalogue. */
	if (!parts.table && strchr(name, '.')) {
		err = upmc_resolve_tabled(event, NULL, parts.event, parts.rest);
		if (err != UPMC_NO_MATCH)
			return err;
	}
	return resolve_by_catalog(event, name, copy, &parts);
}

int upmc_resolve_named(struct upmc_event *event, char *name)
{
	char *copy = strdup(name);
	int err = copy ? resolve(event, name, copy) : upmc_no_memory();

	free(copy);
	return err;
}
