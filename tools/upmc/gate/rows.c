// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "util.h"
#include "output.h"
#include "gate/rows.h"
#include "text/unit.h"

/* JSON cannot hold infinity, so a rise from 0 is null there, like a figure that is unknown. */
static double percent_in(const json_t *row, const char *key)
{
	const json_t *percent = json_object_get(row, key);

	if (json_is_number(percent))
		return json_number_value(percent);
	if (json_is_number(json_object_get(row, "old")) && !text_of(row, "reason"))
		return INFINITY;
	return NAN;
}

static bool has_interval(const json_t *row)
{
	return json_is_real(json_object_get(row, "low_percent")) &&
	       json_is_real(json_object_get(row, "high_percent"));
}

static void show_percent(struct upmc_table *table, const json_t *row, const struct column *column)
{
	double percent = percent_in(row, column->key);

	if (isnan(percent))
		upmc_table_cell(table, "-");
	else
		upmc_table_cell(table, "%+.2f%%", percent);
}

static void show_interval(struct upmc_table *table, const json_t *row, const struct column *column)
{
	if (has_interval(row))
		upmc_table_cell(table, "%+.2f%% to %+.2f%%", percent_in(row, "low_percent"),
				percent_in(row, "high_percent"));
	else
		upmc_table_cell(table, "-");
}

static double median_in(const json_t *row, const char *key)
{
	const json_t *median = json_object_get(row, key);

	return json_is_number(median) ? json_number_value(median) : NAN;
}

/* Both sides have the unit of the smaller, so that neither loses digits. */
static void show_median(struct upmc_table *table, const json_t *row, const struct column *column)
{
	double smaller = fmin(median_in(row, "old"), median_in(row, "new"));

	upmc_table_amount(table, median_in(row, column->key),
			  upmc_unit_for(text_of(row, "metric"), smaller));
}

static void show_runs(struct upmc_table *table, const json_t *row, const struct column *column)
{
	upmc_table_cell(table, "%" JSON_INTEGER_FORMAT "/%" JSON_INTEGER_FORMAT,
			json_integer_value(json_object_get(row, "old_runs")),
			json_integer_value(json_object_get(row, "new_runs")));
}

static void show_verdict(struct upmc_table *table, const json_t *row, const struct column *column)
{
	const char *reason = text_of(row, "reason"), *note = text_of(row, "note");

	upmc_table_cell(table, "%s%s%s%s%s", text_of(row, column->key), reason ? ": " : "",
			reason ?: "", note ? "; " : "", note ?: "");
}

static void show_name(struct upmc_table *table, const json_t *row, const struct column *column)
{
	const char *name = text_of(row, "name"), *contender = text_of(row, "contender");

	if (contender && strcmp(contender, name) != 0)
		upmc_table_cell(table, "%s: %s", contender, name);
	else
		upmc_table_cell(table, "%s", name);
}

/* What a reader must know beside the verdict, or null. */
static json_t *describe_note(const struct comparison *item)
{
	size_t outliers = item->nr_outliers[OLD] + item->nr_outliers[NEW];

	if (item->of_bounds)
		return json_string("judged by an upper bound");
	if (outliers)
		return json_sprintf("%zu outlier%s left out", outliers, outliers == 1 ? "" : "s");
	if (item->verdict == VERDICT_SAME && interval_leaves_out_zero(item))
		return json_string("may be chance");
	return json_null();
}

/* The distance from the change to the end of its interval that is nearer to 0. */
static double noise_of(const struct comparison *item)
{
	if (direction_of(item) == RISE)
		return item->change - item->low;
	return item->high - item->change;
}

/* json_real() gives NULL for what is not finite, and that becomes null. */
static json_t *describe(const struct suite *suite, const struct comparison *item)
{
	static const char *const verdicts[] = {
		[VERDICT_SAME] = "within noise",
		[VERDICT_SMALL] = "within threshold",
		[VERDICT_BETTER] = "better",
		[VERDICT_WORSE] = "worse",
		[VERDICT_CHANGED] = "changed",
		[VERDICT_ADDED] = "added",
		[VERDICT_REGRESSION] = "regression",
		[VERDICT_UNDECIDED] = "undecided",
		[VERDICT_INCOMPARABLE] = "cannot compare",
	};
	const struct subject *subject = item->subject;
	const char *contender = NULL;

	if (suite->nr_inputs > NR_SIDES)
		contender = suite->inputs[1 + item->contender].name;
	return must(json_pack("{so so ss so so? so? so? so? sI sI so? so? ss so so so}", "name",
			      json_text(subject->name), "metric", json_text(item->criterion->name),
			      "verdict", verdicts[item->verdict], "reason", json_text(item->reason),
			      "old", json_real(item->medians[OLD]), "new",
			      json_real(item->medians[NEW]), "change_percent",
			      json_real(item->change), "noise_percent", json_real(noise_of(item)),
			      "old_runs", (json_int_t)item->nr_runs[OLD], "new_runs",
			      (json_int_t)item->nr_runs[NEW], "low_percent", json_real(item->low),
			      "high_percent", json_real(item->high), "kind",
			      kind_name(subject->kind), "note", describe_note(item), "old_name",
			      json_text(subject->old_name), "contender", json_text(contender)));
}

static int sign_of(const char *verdict)
{
	if (!strcmp(verdict, "better"))
		return -1;
	if (!strcmp(verdict, "worse") || !strcmp(verdict, "regression"))
		return 1;
	return 0;
}

static json_t *describe_interval(const json_t *row)
{
	const char *contender = text_of(row, "contender");
	json_t *name = json_sprintf("%s%s%s: %s", contender ?: "", contender ? ": " : "",
				    text_of(row, "name"), text_of(row, "metric"));

	return json_pack(
		"{so sO sO sO si}", "name", name, "value", json_object_get(row, "change_percent"),
		"low", json_object_get(row, "low_percent"), "high",
		json_object_get(row, "high_percent"), "verdict", sign_of(text_of(row, "verdict")));
}

static void draw(const json_t *rows)
{
	json_t *intervals = json_array(), *row;
	size_t i;

	json_array_foreach(rows, i, row)
		if (has_interval(row))
			json_array_append_new(intervals, describe_interval(row));
	if (json_array_size(intervals))
		output_chart(json_pack("{ss sO}", "title",
				       "Changes in percent, with their intervals", "intervals",
				       intervals));
	json_decref(intervals);
}

/* Gives the text that all @rows have under @key, or NULL. */
static const char *common_text(const json_t *rows, const char *key)
{
	const json_t *first = json_array_get(rows, 0), *row;
	size_t i;

	json_array_foreach(rows, i, row)
		if (strcmp(text_of(row, key), text_of(first, key)) != 0)
			return NULL;
	return text_of(first, key);
}

static void output_rows(json_t *all)
{
	const char *compared = common_text(all, "metric"), *kind = common_text(all, "kind");
	static const struct column csv[] = {
		CSV_TEXT("name"),
		CSV_TEXT("metric"),
		CSV_TEXT("verdict"),
		CSV_TEXT("reason"),
		CSV_NUMBER("old"),
		CSV_NUMBER("new"),
		CSV_NUMBER("change_percent"),
		CSV_NUMBER("noise_percent"),
		CSV_NUMBER("old_runs"),
		CSV_NUMBER("new_runs"),
		CSV_NUMBER("low_percent"),
		CSV_NUMBER("high_percent"),
		CSV_TEXT("kind"),
		CSV_TEXT("note"),
		CSV_TEXT("old_name"),
		CSV_TEXT("contender"),
		{ 0 },
	};
	char old[300] = "OLD", new[300] = "NEW", name[16];
	struct column table[] = {
		{ name, UPMC_COLUMN_TEXT, "name", .show = show_name },
		{ "METRIC", UPMC_COLUMN_TEXT, .key = "metric" },
		{ old, UPMC_COLUMN_FIGURE, "old", .show = show_median },
		{ new, UPMC_COLUMN_FIGURE, "new", .show = show_median },
		{ "CHANGE", UPMC_COLUMN_NUMBER, "change_percent", .show = show_percent },
		{ "INTERVAL", UPMC_COLUMN_NUMBER, .show = show_interval },
		{ "RUNS", UPMC_COLUMN_NUMBER, .show = show_runs },
		{ "VERDICT", UPMC_COLUMN_TEXT, "verdict", .show = show_verdict },
		{ 0 },
	};
	struct layout layout = { .table = table, .csv = csv, .json = "rows" };
	struct rows rows;
	json_t *row;
	size_t i;

	snprintf(name, sizeof(name), "%s", kind ?: "name");
	for (char *c = name; *c; c++)
		*c = (char)toupper(*c);
	/* A single criterion is named in the headings, and needs no column. */
	if (compared) {
		snprintf(old, sizeof(old), "OLD %s", compared);
		snprintf(new, sizeof(new), "NEW %s", compared);
		table[1] = table[0];
		layout.table = &table[1];
	}
	if (!json_array_size(all))
		layout.table = NULL;
	rows_begin(&rows, &layout);
	json_array_foreach(all, i, row)
		rows_add(&rows, json_incref(row));
	rows_end(&rows);
}

/* Two commands with different words make one row, which has no room for both. */
static void name_old_command(const struct suite *suite)
{
	for (size_t i = 0; i < suite->nr_comparisons; i++) {
		if (suite->comparisons[i].subject->old_name) {
			output_line("OLD is %s", suite->comparisons[i].subject->old_name);
			output_gap();
			return;
		}
	}
}

void output_comparisons(const struct suite *suite)
{
	json_t *rows = json_array();

	for (size_t i = 0; i < suite->nr_comparisons; i++)
		json_array_append_new(rows, describe(suite, &suite->comparisons[i]));
	name_old_command(suite);
	output_rows(rows);
	draw(rows);
	json_decref(rows);
}
