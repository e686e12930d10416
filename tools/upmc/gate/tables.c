// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "util.h"
#include "output.h"
#include "gate/tables.h"
#include "text/number.h"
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

bool has_interval(const json_t *row)
{
	return json_is_real(json_object_get(row, "low_percent")) &&
	       json_is_real(json_object_get(row, "high_percent"));
}

static bool is_exact(const json_t *row)
{
	return has_interval(row) &&
	       percent_in(row, "low_percent") == percent_in(row, "high_percent");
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

static void show_difference(struct upmc_table *table, const json_t *row,
			    const struct column *column)
{
	double difference = median_in(row, column->key);
	char text[UPMC_FIGURE_SIZE];

	upmc_format_amount(text, fabs(difference),
			   upmc_unit_for(text_of(row, "metric"), difference));
	if (difference > 0)
		upmc_table_value(table, difference, "+%s", text);
	else if (difference < 0)
		upmc_table_value(table, difference, "-%s", text);
	else
		upmc_table_value(table, difference, "%s", text);
}

static void show_whole(struct upmc_table *table, const json_t *row, const struct column *column)
{
	upmc_table_figure(table, median_in(row, column->key));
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
	const char *verdict = text_of(row, column->key);

	if (!strcmp(verdict, "within noise") && is_exact(row) &&
	    percent_in(row, "low_percent") == 0)
		verdict = "unchanged";
	upmc_table_cell(table, "%s%s%s%s%s", verdict, reason ? ": " : "", reason ?: "",
			note ? "; " : "", note ?: "");
}

static void show_name(struct upmc_table *table, const json_t *row, const struct column *column)
{
	const char *name = text_of(row, column->key), *contender = text_of(row, "contender");

	if (contender && strcmp(contender, name) != 0)
		upmc_table_cell(table, "%s: %s", contender, name);
	else
		upmc_table_cell(table, "%s", name);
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

static bool are_all_exact(const json_t *rows)
{
	const json_t *row;
	size_t i;

	json_array_foreach(rows, i, row)
		if (!is_exact(row))
			return false;
	return true;
}

static void output_rows(json_t *all, const struct layout *layout)
{
	struct rows rows;
	json_t *row;
	size_t i;

	rows_begin(&rows, layout);
	json_array_foreach(all, i, row)
		rows_add(&rows, json_incref(row));
	rows_end(&rows);
}

/* @candidates is an array of columns. Those that are left out have no heading. */
#define output_table_of(rows, candidates) \
	output_chosen_columns(rows, candidates, ARRAY_SIZE(candidates))

static void output_chosen_columns(json_t *rows, const struct column *candidates, size_t nr)
{
	struct column *columns = must(calloc(nr + 1, sizeof(*columns))), *end = columns;

	for (size_t i = 0; i < nr; i++)
		if (candidates[i].heading)
			*end++ = candidates[i];
	if (json_array_size(rows))
		output_rows(rows, &(const struct layout){ .table = columns });
	free(columns);
}

static const char *only_if(bool wanted, const char *heading)
{
	return wanted ? heading : NULL;
}

void output_comparisons(const struct suite *suite, json_t *rows, bool brief)
{
	const char *compared = common_text(rows, "metric"), *kind = common_text(rows, "kind");
	bool with_noise = !brief || !are_all_exact(rows);
	char old[300] = "OLD", new[300] = "NEW", name[16];
	const struct column columns[] = {
		{ only_if(has_several_machines(suite), "MACHINE"), UPMC_COLUMN_TEXT,
		  .key = "machine" },
		{ name, UPMC_COLUMN_TEXT, "name", .show = show_name },
		{ only_if(!compared, "METRIC"), UPMC_COLUMN_TEXT, .key = "metric" },
		{ old, UPMC_COLUMN_FIGURE, "old", .show = show_median },
		{ new, UPMC_COLUMN_FIGURE, "new", .show = show_median },
		{ only_if(brief, "DIFFERENCE"), UPMC_COLUMN_FIGURE, "difference",
		  .show = show_difference },
		{ "CHANGE", UPMC_COLUMN_NUMBER, "change_percent", .show = show_percent },
		{ only_if(with_noise, "INTERVAL"), UPMC_COLUMN_NUMBER, .show = show_interval },
		{ only_if(with_noise, "RUNS"), UPMC_COLUMN_NUMBER, .show = show_runs },
		{ "VERDICT", UPMC_COLUMN_TEXT, "verdict", .show = show_verdict },
	};

	snprintf(name, sizeof(name), "%s", kind ?: "name");
	for (char *c = name; *c; c++)
		*c = (char)toupper(*c);
	/* A single criterion is named in the headings, and needs no column. */
	if (compared) {
		snprintf(old, sizeof(old), "OLD %s", compared);
		snprintf(new, sizeof(new), "NEW %s", compared);
	}
	output_table_of(rows, columns);
}

void output_functions(const struct suite *suite, json_t *rows)
{
	const struct column columns[] = {
		{ only_if(has_several_machines(suite), "MACHINE"), UPMC_COLUMN_TEXT,
		  .key = "machine" },
		{ "WITHIN", UPMC_COLUMN_TEXT, "within", .show = show_name },
		{ "FUNCTION", UPMC_COLUMN_TEXT, .key = "name" },
		{ "OLD", UPMC_COLUMN_FIGURE, "old", .show = show_whole },
		{ "NEW", UPMC_COLUMN_FIGURE, "new", .show = show_whole },
		{ "DIFFERENCE", UPMC_COLUMN_FIGURE, "difference", .show = show_difference },
		{ "GIVE OR TAKE", UPMC_COLUMN_FIGURE, "sampling_error", .show = show_whole },
	};

	if (!json_array_size(rows))
		return;
	output_line("Where the instructions changed, %s:",
		    common_text(rows, "note") ?: "as sampled");
	output_gap();
	output_table_of(rows, columns);
}

void name_old_command(const struct suite *suite)
{
	for (size_t i = 0; i < suite->nr_comparisons; i++) {
		if (suite->comparisons[i].subject->old_name) {
			output_line("OLD is %s", suite->comparisons[i].subject->old_name);
			output_gap();
			return;
		}
	}
}

void output_gate_records(json_t *rows)
{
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
		CSV_TEXT("machine"),
		CSV_NUMBER("difference"),
		CSV_TEXT("within"),
		CSV_NUMBER("sampling_error"),
		{ 0 },
	};

	output_rows(rows, &(const struct layout){ .csv = csv, .json = "rows" });
}
