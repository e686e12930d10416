// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include <upmc/metrics.h>

#include "util.h"
#include "machine/facts.h"
#include "machine/metrics.h"
#include "output.h"
#include "text/better.h"

static json_t *describe(struct upmc_metrics *all, size_t index)
{
	const struct upmc_metrics_entry *entry = upmc_metrics_get(all, index);
	uint32_t levels = lacks_mode_filter() ? UPMC_EVENT_USER | UPMC_EVENT_KERNEL : 0;
	const char *formula = NULL, *reason = NULL;
	json_t *events = json_array(), *row;
	enum upmc_better better = entry->better;
	struct upmc_plan *plan;

	if (upmc_metrics_plan(&plan, all, index, levels)) {
		reason = upmc_errmsg();
	} else {
		formula = plan->formulas->value;
		better = upmc_which_is_better(plan->formulas, plan->formulas->key);
		for (size_t i = 0; i < plan->nr_events; i++)
			json_array_append_new(events, json_text(plan->names[i]));
	}
	row = json_pack("{so so so so so so}", "name", json_text(entry->name), "description",
			json_text(entry->description), "formula", json_text(formula), "better",
			json_text(upmc_better_word(better)), "events", events, "reason",
			json_text(reason));
	upmc_plan_close(plan);
	return row;
}

json_t *list_metrics(bool (*matches)(const char *glob, const char *text), const char *glob,
		     bool only_countable)
{
	const struct upmc_metrics_entry *entry;
	struct upmc_metrics *all;
	json_t *metrics;

	if (upmc_metrics_open(&all)) {
		print_error("%s", upmc_errmsg());
		return NULL;
	}
	metrics = json_array();
	for (size_t i = 0; (entry = upmc_metrics_get(all, i)); i++) {
		json_t *row;

		if (!matches(glob, entry->name) && !matches(glob, entry->description))
			continue;
		row = describe(all, i);
		if (!only_countable || text_of(row, "formula"))
			json_array_append(metrics, row);
		json_decref(row);
	}
	upmc_metrics_close(all);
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
		{ "BETTER", UPMC_COLUMN_TEXT, .key = "better" },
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
