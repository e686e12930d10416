// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include "command.h"
#include "machine/facts.h"
#include "machine/metrics.h"
#include "metrics/expand.h"
#include "output.h"

static json_t *describe(struct upmc_definitions *all, const struct upmc_definition *item)
{
	struct upmc_expansion expansion;
	int err = upmc_expand_definition(&expansion, all, item, modes_are_joined() ? ":uk" : "");
	json_t *events = json_array(), *row;

	for (size_t i = 0; !err && i < expansion.nr_events; i++)
		json_array_append_new(events, json_text(expansion.events[i]));
	row = json_pack("{so so so so so}", "name", json_text(item->name), "description",
			json_text(item->description), "formula",
			json_text(err ? NULL : expansion.formula), "events", events, "reason",
			json_text(err ? upmc_errmsg() : NULL));
	upmc_expansion_free(&expansion);
	return row;
}

json_t *list_metrics(bool (*matches)(const char *glob, const char *text), const char *glob,
		     bool only_countable)
{
	struct upmc_definitions all;
	json_t *metrics = upmc_definitions_open(&all) ? NULL : json_array();

	if (!metrics)
		print_error("%s", upmc_errmsg());
	for (const struct upmc_definition *item = all.items; metrics && item < all.items + all.nr;
	     item++) {
		json_t *row = NULL;

		if (upmc_definition_is_offered(&all, item) &&
		    (matches(glob, item->name) || matches(glob, item->description)))
			row = describe(&all, item);
		if (row && (!only_countable || text_of(row, "formula")))
			json_array_append(metrics, row);
		json_decref(row);
	}
	upmc_definitions_close(&all);
	return metrics;
}

static void show_needs(struct upmc_table *table, const json_t *row, const struct column *column)
{
	char text[256] = "";
	const json_t *event;
	size_t i;

	json_array_foreach(json_object_get(row, column->key), i, event)
		snprintf(strchr(text, '\0'), sizeof(text) - strlen(text), "%s%s", i ? "," : "",
			 json_string_value(event));
	upmc_table_cell(table, "%s", text_of(row, "formula") ? text : "not on this CPU");
}

void output_metrics(json_t *metrics)
{
	static const struct column columns[] = {
		{ "METRIC", UPMC_COLUMN_TEXT, .key = "name" },
		{ "NEEDS", UPMC_COLUMN_TEXT, "events", .show = show_needs },
		{ "DESCRIPTION", UPMC_COLUMN_TEXT, .key = "description" },
		{ 0 },
	};
	const struct layout layout = { .table = json_array_size(metrics) ? columns : NULL,
				       .json = "metrics" };
	struct rows rows;
	json_t *metric;
	size_t i;

	rows_begin(&rows, &layout);
	json_array_foreach(metrics, i, metric)
		rows_add(&rows, json_incref(metric));
	rows_end(&rows);
}
