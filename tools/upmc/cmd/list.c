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

/* perf writes a dot where libpfm4 writes a colon, so patterns and names both get colons. */
static char *with_colons(const char *edge, const char *text)
{
	char *copy = text_printf("%s%s%s", edge, text, edge);

	for (char *c = copy; *c; c++)
		if (*c == '.')
			*c = ':';
	return copy;
}

static bool is_glob(const char *pattern)
{
	return strpbrk(pattern, "*?[");
}

static bool matches(const char *glob, const char *text)
{
	bool found;
	char *copy;

	if (!text)
		return false;
	copy = with_colons("", text);
	found = !fnmatch(glob, copy, FNM_CASEFOLD);
	free(copy);
	return found;
}

/* Only opening an event shows for certain whether it can be counted, and by what. */
static json_t *probe(const char *name, const char *description)
{
	struct upmc_opts opts = { .size = sizeof(opts), .flags = UPMC_STOPPED };
	struct upmc_encoding encoding = { .size = sizeof(encoding) };
	const char *resolved = NULL, *backend = NULL, *reason;
	struct upmc_set *set = NULL;
	json_t *item;

	if (lacks_mode_filter())
		opts.flags |= UPMC_KERNEL;
	if (!upmc_event_encode(name, &encoding)) {
		resolved = encoding.resolved;
		upmc_open(&set, name, &opts);
	}
	if (set) {
		backend = upmc_backend(set);
		reason = upmc_fallback_reason(set);
	} else {
		reason = upmc_errmsg();
	}
	item = json_pack("{so so so so so}", "name", json_text(name), "description",
			 json_text(description), "resolved", json_text(resolved), "backend",
			 json_text(backend), "reason", json_text(reason));
	upmc_close(set);
	return item;
}

static bool is_wanted(const json_t *item)
{
	return !only_countable || text_of(item, "backend");
}

static void add_mask(json_t *masks, const char *name, const struct upmc_mask_info *mask)
{
	json_t *item = probe(name, mask->description);

	json_object_set_new(item, "code", json_integer((json_int_t)mask->code));
	json_object_set_new(item, "default", json_boolean(mask->is_default));
	if (is_wanted(item))
		json_array_append(masks, item);
	json_decref(item);
}

static json_t *list_masks(unsigned int event, const char *glob)
{
	json_t *masks = json_array();
	const struct upmc_mask_info *mask;

	for (unsigned int i = 0; (mask = upmc_catalog_mask(event, i)); i++) {
		char *name;

		if (upmc_catalog_spell(&name, event, &i, 1))
			out_of_memory();
		if (matches(glob, name) || matches(glob, mask->description))
			add_mask(masks, name, mask);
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
	const char *backend = text_of(row, column->key);
	bool needs_mask =
		!text_of(row, "resolved") && json_array_size(json_object_get(row, "masks"));

	if (backend)
		upmc_table_cell(table, "%s", backend);
	else
		upmc_table_cell(table, "%s", needs_mask ? "" : "no");
}

/* The start of a vendor event's resolution repeats its name. */
static void show_resolved(struct upmc_table *table, const json_t *row, const struct column *column)
{
	const char *resolved = text_of(row, column->key) ?: "";
	const char *comma = strstr(resolved, ", ");

	if (comma && strstr(resolved, "::"))
		resolved = comma + strlen(", ");
	upmc_table_cell(table, "%s", resolved);
}

static void show_description(struct upmc_table *table, const json_t *row,
			     const struct column *column)
{
	const char *description = text_of(row, column->key);

	if (!*description)
		description = text_of(row, "reason") ?: "";
	upmc_table_cell(table, "%s", description);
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
	const struct layout layout = { .table = json_array_size(events) ? columns : NULL,
				       .csv = columns,
				       .json = "events",
				       .children = "masks" };
	struct rows rows;
	json_t *event;
	size_t i;

	output_members(json_pack("{so}", "table", json_text(upmc_catalog_table())));
	rows_begin(&rows, &layout);
	json_array_foreach(events, i, event)
		rows_add(&rows, json_incref(event));
	rows_end(&rows);
}

/* Unless @pattern has matched a metric, it is an error if it gives no event either. */
static int list_events(json_t *events, const char *pattern, const char *glob, bool has_metrics)
{
	int nr = upmc_catalog_size();
	bool found = has_metrics;

	if (nr < 0)
		return fail("%s", upmc_errmsg());
	for (int i = 0; i < nr; i++)
		if (list_event(events, i, glob))
			found = true;
	if (found)
		return EXIT_SUCCESS;
	if (is_glob(pattern))
		return fail("no event matches \"%s\"", pattern);
	return list_spelled_out(events, pattern);
}

static int list(int nr_operands, char **operands)
{
	const char *pattern = nr_operands ? operands[0] : "";
	char *glob = with_colons(is_glob(pattern) ? "" : "*", pattern);
	json_t *events = json_array(), *metrics;
	int status = EXIT_FAILURE;

	metrics = list_metrics(matches, glob, only_countable);
	if (!metrics)
		goto out;
	status = list_events(events, pattern, glob, json_array_size(metrics));
	if (status)
		goto out;

	output_events(events);
	if (json_array_size(events) && json_array_size(metrics))
		output_gap();
	output_metrics(metrics);
out:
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
