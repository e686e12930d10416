// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The results of "upmc collect". A lost count is "lost" in a table, empty in CSV and null in JSON. */
#include <sys/param.h>

#include "collect/collect.h"
#include "util.h"
#include "text/json.h"
#include "text/number.h"

/* A streamed table cannot widen the rows that it has printed. */
#define STREAM_WIDTH 12

static json_t *json_values(const struct collection *collection, const struct span *span, bool lost)
{
	json_t *values;

	if (lost)
		return json_null();
	values = json_array();
	for (unsigned int i = 0; i < collection->nr_events; i++)
		json_array_append_new(values, upmc_json_count(span->values[i]));
	return values;
}

/* Gives each metric by its name, or NULL if none was asked for. */
static json_t *json_metrics(const struct collection *collection, const struct span *span, bool lost)
{
	const char *names[1 + UPMC_MAX_EVENTS] = { UPMC_TIME };
	double values[1 + UPMC_MAX_EVENTS] = { (double)(span->end_ns - span->start_ns) };
	json_t *metrics;

	if (!collection->plan->formulas)
		return NULL;

	for (unsigned int i = 0; i < collection->nr_events; i++) {
		names[1 + i] = collection->events[i];
		values[1 + i] = (double)span->values[i];
	}
	metrics = json_object();
	for (const struct upmc_pair *formula = collection->plan->formulas; formula;
	     formula = formula->next) {
		double value = upmc_formula_value(formula->value, names, values,
						  1 + collection->nr_events);

		if (lost || !isfinite(value))
			json_object_set_new(metrics, formula->key, json_null());
		else
			json_object_set_new(metrics, formula->key, json_real(value));
	}
	return metrics;
}

static void show_metric(struct upmc_table *table, const json_t *row, const struct column *column)
{
	add_value(table, json_object_get(json_object_get(row, "metrics"), column->key));
}

static void show_rounded_metric(struct upmc_table *table, const json_t *row,
				const struct column *column)
{
	const json_t *value = json_object_get(json_object_get(row, "metrics"), column->key);

	upmc_table_derived(table, json_is_real(value) ? json_real_value(value) : NAN);
}

static void show_ms(struct upmc_table *table, const json_t *row, const struct column *column)
{
	const json_t *ns = json_object_get(row, column->key);

	if (ns)
		upmc_table_cell(table, "%.3f", json_number_value(ns) / 1e6);
	else
		upmc_table_blank(table);
}

static void show_zero(struct upmc_table *table, const json_t *row, const struct column *column)
{
	upmc_table_cell(table, "0");
}

static void show_count(struct upmc_table *table, const json_t *row, const struct column *column)
{
	add_value(table, json_array_get(json_object_get(row, column->key), column->index));
}

static void show_count_or_loss(struct upmc_table *table, const json_t *row,
			       const struct column *column)
{
	if (json_is_null(json_object_get(row, column->key)))
		upmc_table_cell(table, "lost");
	else
		show_count(table, row, column);
}

/* Adds a column for each event and metric, after those that the lists have. */
static void add_event_columns(struct listing *listing, const struct collection *collection,
			      int width)
{
	struct column *table = listing->table, *csv = listing->csv;

	while (table->heading)
		table++;
	while (csv->heading)
		csv++;
	for (unsigned int i = 0; i < collection->nr_events; i++) {
		csv[i] = (struct column){
			collection->events[i], UPMC_COLUMN_NUMBER, "values", show_count, width, i
		};
		table[i] = csv[i];
		table[i].show = show_count_or_loss;
	}
	table += collection->nr_events;
	csv += collection->nr_events;
	for (const struct upmc_pair *formula = collection->plan->formulas; formula;
	     formula = formula->next) {
		*csv = (struct column){ formula->key, UPMC_COLUMN_NUMBER, formula->key, show_metric,
					.width = width };
		*table = *csv;
		table->show = show_rounded_metric;
		csv++;
		table++;
	}
}

static void begin_intervals(struct collection *collection)
{
	struct listing *listing = &collection->intervals;

	*listing = (struct listing){
		.table = {
			{ "CPU", UPMC_COLUMN_NUMBER, .key = "cpu" },
			{ "START (ms)", UPMC_COLUMN_NUMBER, "start_ns", show_ms, .width = STREAM_WIDTH },
			{ "END (ms)", UPMC_COLUMN_NUMBER, "end_ns", show_ms, .width = STREAM_WIDTH },
		},
		.csv = {
			{ "cpu", UPMC_COLUMN_NUMBER, .key = "cpu" },
			{ "start_ns", UPMC_COLUMN_NUMBER, .key = "start_ns" },
			{ "end_ns", UPMC_COLUMN_NUMBER, .key = "end_ns" },
		},
		.layout = { .table = listing->table, .csv = listing->csv },
	};
	add_event_columns(listing, collection, STREAM_WIDTH);
	rows_begin(&listing->rows, &listing->layout);
}

/* The document lists an interval under its CPU, and so waits for the totals. */
void add_interval(struct target *target, const struct span *span)
{
	struct collection *collection = target->collection;
	json_t *row = json_pack("{sI sI so so*}", "start_ns", (json_int_t)span->start_ns, "end_ns",
				(json_int_t)span->end_ns, "values",
				json_values(collection, span, target->error), "metrics",
				json_metrics(collection, span, target->error));

	output_keep(&target->intervals, row);
	if (!collection->intervals.rows.layout)
		begin_intervals(collection);
	json_object_set_new(row, "cpu", json_integer(target->cpu));
	rows_add(&collection->intervals.rows, row);
}

void flush_intervals(struct collection *collection)
{
	if (collection->intervals.rows.layout)
		rows_flush(&collection->intervals.rows);
}

/* If a CPU's counts are lost, so is the sum. */
static json_t *json_sum(const struct collection *collection, typeof(json_values) *describe)
{
	struct span sum = { 0 };
	bool lost = false;

	for (size_t i = 0; i < collection->nr_targets; i++) {
		if (collection->targets[i].error)
			lost = true;
		sum.end_ns = MAX(sum.end_ns, collection->targets[i].total.end_ns);
		for (unsigned int event = 0; event < collection->nr_events; event++)
			sum.values[event] += collection->targets[i].total.values[event];
	}
	return describe(collection, &sum, lost);
}

static json_t *json_target(const struct target *target)
{
	return json_pack("{si sI so so* ss* sO*}", "cpu", (int)target->cpu, "elapsed_ns",
			 (json_int_t)target->total.end_ns, "values",
			 json_values(target->collection, &target->total, target->error), "metrics",
			 json_metrics(target->collection, &target->total, target->error), "error",
			 target->error, "intervals", target->intervals);
}

static void output_settings(const struct collection *collection)
{
	json_t *events = json_array();

	for (unsigned int i = 0; i < collection->nr_events; i++)
		json_array_append_new(events, json_text(collection->events[i]));
	output_members(json_pack(
		"{ss so sI sI sb}", "backend", upmc_backend(collection->targets[0].set), "events",
		events, "time_ns", (json_int_t)collection->time_us * 1000, "interval_ns",
		(json_int_t)collection->interval_us * 1000, "interrupted", collection->signal));
}

/* CSV has the intervals or the totals but not both, so that its columns can be summed. */
void output_totals(const struct collection *collection)
{
	struct listing totals = {
		.table = {
			{ "CPU", UPMC_COLUMN_NUMBER, .key = "cpu" },
			{ "TIME (ms)", UPMC_COLUMN_NUMBER, "elapsed_ns", .show = show_ms },
		},
		.csv = {
			{ "cpu", UPMC_COLUMN_NUMBER, .key = "cpu" },
			{ "start_ns", UPMC_COLUMN_NUMBER, .show = show_zero },
			{ "end_ns", UPMC_COLUMN_NUMBER, .key = "elapsed_ns" },
		},
		.layout = { .table = totals.table, .csv = collection->interval_us ? NULL : totals.csv, .json = "cpus" },
	};

	output_settings(collection);
	if (collection->interval_us)
		output_gap();
	add_event_columns(&totals, collection, 0);
	rows_begin(&totals.rows, &totals.layout);
	for (size_t i = 0; i < collection->nr_targets; i++)
		rows_add(&totals.rows, json_target(&collection->targets[i]));
	if (collection->nr_targets > 1)
		rows_add_sum(&totals.rows, json_pack("{ss so so*}", "cpu", "all", "values",
						     json_sum(collection, json_values), "metrics",
						     json_sum(collection, json_metrics)));
	rows_end(&totals.rows);
	output_members(json_pack("{so so*}", "total", json_sum(collection, json_values), "metrics",
				 json_sum(collection, json_metrics)));
	if (collection->plan->formulas)
		output_members(
			json_pack("{so}", "formulas", upmc_json_pairs(collection->plan->formulas)));
}
