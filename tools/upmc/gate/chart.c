// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include "output.h"
#include "gate/chart.h"
#include "gate/tables.h"

static int sign_of(const char *verdict)
{
	if (!strcmp(verdict, "better"))
		return -1;
	if (!strcmp(verdict, "worse") || !strcmp(verdict, "regression"))
		return 1;
	return 0;
}

static json_t *describe_interval(const json_t *row, bool with_machine)
{
	const char *contender = text_of(row, "contender");
	json_t *name = json_sprintf("%s%s%s: %s", contender ?: "", contender ? ": " : "",
				    text_of(row, "name"), text_of(row, "metric"));

	if (with_machine) {
		json_t *longer =
			json_sprintf("%s on %s", json_string_value(name), text_of(row, "machine"));

		json_decref(name);
		name = longer;
	}
	return json_pack(
		"{so sO sO sO si}", "name", name, "value", json_object_get(row, "change_percent"),
		"low", json_object_get(row, "low_percent"), "high",
		json_object_get(row, "high_percent"), "verdict", sign_of(text_of(row, "verdict")));
}

void draw_changes(const struct suite *suite, const json_t *rows)
{
	json_t *intervals = json_array(), *row;
	size_t i;

	json_array_foreach(rows, i, row)
		if (has_interval(row))
			json_array_append_new(intervals,
					      describe_interval(row, has_several_machines(suite)));
	if (json_array_size(intervals))
		output_chart(json_pack("{ss sO}", "title",
				       "Changes in percent, with their intervals", "intervals",
				       intervals));
	json_decref(intervals);
}
