// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc list: this machine's events and masks, and whether this user can count each of them. */
#include <fnmatch.h>
#include <string.h>

#include <upmc/events.h>

#include "command.h"
#include "machine/facts.h"
#include "machine/metrics.h"
#include "output.h"

static const char *const kinds[] = {
	[UPMC_KIND_GENERIC] = "generic",   [UPMC_KIND_TIMER] = "timer",
	[UPMC_KIND_SOFTWARE] = "software", [UPMC_KIND_CACHE] = "cache",
	[UPMC_KIND_VENDOR] = "vendor",	   [UPMC_KIND_SYSFS] = "sysfs",
};

static bool only_countable;

/* perf writes a dot where libpfm4 writes a colon. */
static char *make_glob(const char *pattern)
{
	const char *edge = strpbrk(pattern, "*?[") ? "" : "*";
	char *glob;

	if (asprintf(&glob, "%s%s%s", edge, pattern, edge) < 0)
		must(NULL);
	for (char *dot = strchr(glob, '.'); dot; dot = strchr(dot, '.'))
		*dot = ':';
	return glob;
}

static bool matches(const char *glob, const char *text)
{
	char *copy = must(strdup(text ?: ""));
	bool found;

	for (char *dot = copy; (dot = strchr(dot, '.'));)
		*dot = ':';
	found = text && !fnmatch(glob, copy, FNM_CASEFOLD);
	free(copy);
	return found;
}

/* Only opening an event shows for certain whether it can be counted, and by what. */
static json_t *probe(const char *name, const char *description)
{
	const struct upmc_opts opts = {
		.size = sizeof(opts), .flags = UPMC_STOPPED | (modes_are_joined() ? UPMC_KERNEL : 0)
	};
	struct upmc_encoding encoding = { .size = sizeof(encoding) };
	json_t *item =
		json_pack("{soso}", "name", json_text(name), "description", json_text(description));
	bool resolved = !upmc_event_encode(name, &encoding);
	struct upmc_set *set = NULL;

	if (resolved)
		upmc_open(&set, name, &opts);
	json_object_set_new(item, "resolved", json_text(resolved ? encoding.resolved : NULL));
	json_object_set_new(item, "backend", json_text(set ? upmc_backend(set) : NULL));
	json_object_set_new(item, "reason",
			    json_text(set ? upmc_fallback_reason(set) : upmc_errmsg()));
	upmc_close(set);
	return item;
}

static bool is_wanted(const json_t *item)
{
	return !only_countable || text_of(item, "backend");
}

static json_t *list_masks(unsigned int event, const char *glob)
{
	json_t *masks = json_array();
	const struct upmc_mask_info *mask;

	for (unsigned int i = 0; (mask = upmc_catalog_mask(event, i)); i++) {
		json_t *item = NULL;
		char *name;

		if (upmc_catalog_spell(&name, event, &i, 1))
			must(NULL);
		if (matches(glob, name) || matches(glob, mask->description))
			item = probe(name, mask->description);
		if (item && is_wanted(item)) {
			json_object_set_new(item, "code", json_integer((json_int_t)mask->code));
			json_object_set_new(item, "default", json_boolean(mask->is_default));
			json_array_append(masks, item);
		}
		json_decref(item);
		free(name);
	}
	return masks;
}

/* An event that matches brings all its masks, and a mask that matches brings its event. */
static bool list_event(json_t *events, unsigned int event, const char *glob)
{
	const struct upmc_event_info *info = upmc_catalog_event(event);
	bool whole = matches(glob, info->name) || matches(glob, info->alias) ||
		     matches(glob, info->description);
	json_t *masks = list_masks(event, whole ? "*" : glob), *item;

	if (!whole && !json_array_size(masks)) {
		json_decref(masks);
		return false;
	}
	item = probe(info->name, info->description);
	json_object_update_new(item, json_pack("{sssosIso}", "kind", kinds[info->kind], "alias",
					       json_text(info->alias), "code",
					       (json_int_t)info->code, "masks", masks));
	if (is_wanted(item) || json_array_size(masks))
		json_array_append(events, item);
	json_decref(item);
	return true;
}

/* For raw codes, modifiers and the like, which the catalogue does not hold. */
static int list_spelled_out(json_t *events, const char *list)
{
	char **names;
	int nr = upmc_events_split(list, &names);

	if (nr < 0)
		return fail("%s", upmc_errmsg());
	for (int i = 0; i < nr; i++) {
		json_t *item = probe(names[i], "");

		if (is_wanted(item))
			json_array_append(events, item);
		json_decref(item);
	}
	free(names);
	return EXIT_SUCCESS;
}

static void show_backend(struct upmc_table *table, const json_t *row, const struct column *column)
{
	bool needs_mask =
		!text_of(row, "resolved") && json_array_size(json_object_get(row, "masks"));

	upmc_table_cell(table, "%s", text_of(row, column->key) ?: needs_mask ? "" : "no");
}

/* The start of a vendor event's resolution repeats its name. */
static void show_resolved(struct upmc_table *table, const json_t *row, const struct column *column)
{
	const char *resolved = text_of(row, column->key) ?: "";
	const char *comma = strstr(resolved, "::") ? strstr(resolved, ", ") : NULL;

	upmc_table_cell(table, "%s", comma ? comma + 2 : resolved);
}

static void show_description(struct upmc_table *table, const json_t *row,
			     const struct column *column)
{
	const char *description = text_of(row, column->key);

	upmc_table_cell(table, "%s", *description ? description : text_of(row, "reason") ?: "");
}

static void output_events(json_t *events)
{
	static const struct column columns[] = {
		{ "EVENT", UPMC_COLUMN_TEXT, .key = "name" },
		{ "BACK END", UPMC_COLUMN_TEXT, "backend", .show = show_backend },
		{ "RESOLVES TO", UPMC_COLUMN_TEXT, "resolved", .show = show_resolved },
		{ "DESCRIPTION", UPMC_COLUMN_TEXT, "description", .show = show_description },
		{ 0 },
	};
	static const struct layout layout = {
		.table = columns, .csv = columns, .json = "events", .children = "masks"
	};
	struct rows rows;
	json_t *event;
	size_t i;

	output_members(json_pack("{so}", "table", json_text(upmc_catalog_table())));
	rows_begin(&rows, &layout);
	json_array_foreach(events, i, event)
		rows_add(&rows, json_incref(event));
	rows_end(&rows);
}

static int list(int nr_operands, char **operands)
{
	const char *pattern = nr_operands ? operands[0] : "";
	int nr = upmc_catalog_size(), status = EXIT_SUCCESS;
	char *glob = make_glob(pattern);
	json_t *events = json_array(), *metrics = list_metrics(matches, glob, only_countable);
	bool found = json_array_size(metrics);

	for (int i = 0; i < nr; i++)
		found |= list_event(events, i, glob);
	if (!metrics)
		status = EXIT_FAILURE;
	else if (nr < 0)
		status = fail("%s", upmc_errmsg());
	else if (!found && strpbrk(pattern, "*?["))
		status = fail("no event matches \"%s\"", pattern);
	else if (!found)
		status = list_spelled_out(events, pattern);

	if (!status && (json_array_size(events) || !output_is_for_people()))
		output_events(events);
	if (!status && json_array_size(events) && json_array_size(metrics))
		output_gap();
	if (!status)
		output_metrics(metrics);
	json_decref(metrics);
	json_decref(events);
	free(glob);
	return status;
}

COMMAND(list) = {
	.name = "list",
	.operands = "[PATTERN]",
	.max_operands = 1,
	.summary = "List this machine's events, their unit masks and the metrics",
	.details = "PATTERN is part of a name or description, a shell pattern, or any event list,\n"
		   "such as r01c2 or cpu/event=0xc2,umask=1/. BACK END is what would count the\n"
		   "event for this user; with --json, \"reason\" says why it is perf or none.",
	.formats = { &csv_writer },
	.options = {
		{ .name = "countable", .letter = 'c', .flag = &only_countable,
		  .help = "leave out what this user cannot count here" },
	},
	.run = list,
};
