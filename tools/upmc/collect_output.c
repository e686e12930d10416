// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The results of "upmc collect". A lost count is "lost" in a table, empty in CSV and null in JSON. */
#include <inttypes.h>

#include "collect.h"
#include "command.h"

/* A streamed table cannot widen the rows that it has printed. */
#define STREAM_WIDTH 12

static json_t *json_values(const struct collection *collection, const struct span *span, bool lost)
{
	json_t *values = lost ? json_null() : json_array();

	for (unsigned int i = 0; !lost && i < collection->nr_events; i++)
		json_array_append_new(values, json_integer((json_int_t)span->values[i]));
	return values;
}

static void add_event_columns(struct upmc_table *table, const struct collection *collection,
			      int width)
{
	for (unsigned int i = 0; i < collection->nr_events; i++)
		upmc_table_column(table, UPMC_COLUMN_NUMBER, "%*s", width, collection->events[i]);
}

static void add_time(struct upmc_table *table, uint64_t ns)
{
	if (output_format == OUTPUT_CSV)
		upmc_table_cell(table, "%" PRIu64, ns);
	else
		upmc_table_cell(table, "%.3f", (double)ns / 1e6);
}

static void add_values(struct upmc_table *table, const struct collection *collection,
		       const struct span *span, bool lost)
{
	for (unsigned int i = 0; i < collection->nr_events; i++)
		if (lost)
			upmc_table_cell(table, "%s", output_format == OUTPUT_CSV ? "" : "lost");
		else
			upmc_table_cell(table, "%" PRIu64, span->values[i]);
}

static void add_span(struct upmc_table *table, const struct target *target, const struct span *span)
{
	bool csv = output_format == OUTPUT_CSV;
	int width = csv ? 0 : STREAM_WIDTH;

	if (!table->nr_columns) {
		upmc_table_column(table, UPMC_COLUMN_NUMBER, "%s", csv ? "cpu" : "CPU");
		upmc_table_column(table, UPMC_COLUMN_NUMBER, "%*s", width,
				  csv ? "start_ns" : "START (ms)");
		upmc_table_column(table, UPMC_COLUMN_NUMBER, "%*s", width,
				  csv ? "end_ns" : "END (ms)");
		add_event_columns(table, target->collection, width);
	}
	upmc_table_cell(table, "%u", target->cpu);
	add_time(table, span->start_ns);
	add_time(table, span->end_ns);
	add_values(table, target->collection, span, target->error);
}

void add_interval(struct target *target, const struct span *span)
{
	if (output_format != OUTPUT_JSON) {
		add_span(&target->collection->intervals, target, span);
		return;
	}
	if (!target->intervals)
		target->intervals = json_array();
	json_array_append_new(target->intervals,
			      json_pack("{sI sI so}", "start_ns", (json_int_t)span->start_ns,
					"end_ns", (json_int_t)span->end_ns, "values",
					json_values(target->collection, span, target->error)));
}

void print_intervals(struct collection *collection)
{
	if (collection->intervals.nr_columns)
		print_table(&collection->intervals);
}

/* Returns false if a CPU's counts are lost, and with them the sum. */
static bool add_up(const struct collection *collection, struct span *sum)
{
	*sum = (struct span){ 0 };
	for (size_t i = 0; i < collection->nr_targets; i++) {
		if (collection->targets[i].error)
			return false;
		for (unsigned int event = 0; event < collection->nr_events; event++)
			sum->values[event] += collection->targets[i].total.values[event];
	}
	return true;
}

static json_t *json_target(const struct target *target)
{
	return json_pack("{si sI so ss* sO*}", "cpu", (int)target->cpu, "elapsed_ns",
			 (json_int_t)target->total.end_ns, "values",
			 json_values(target->collection, &target->total, target->error), "error",
			 target->error, "intervals", target->intervals);
}

static void print_totals_json(const struct collection *collection)
{
	json_t *events = json_array(), *cpus = json_array();
	struct span sum;
	bool sound = add_up(collection, &sum);

	for (unsigned int i = 0; i < collection->nr_events; i++)
		json_array_append_new(events, json_text(collection->events[i]));
	for (size_t i = 0; i < collection->nr_targets; i++)
		json_array_append_new(cpus, json_target(&collection->targets[i]));
	print_json(json_pack(
		"{ss so sI sI sb so so}", "backend", upmc_backend(collection->targets[0].set),
		"events", events, "time_ns", (json_int_t)collection->time_us * 1000, "interval_ns",
		(json_int_t)collection->interval_us * 1000, "interrupted", collection->signal,
		"cpus", cpus, "total", json_values(collection, &sum, !sound)));
}

static void fill_totals_table(struct upmc_table *table, const struct collection *collection)
{
	struct span sum;
	bool sound = add_up(collection, &sum);

	upmc_table_column(table, UPMC_COLUMN_NUMBER, "CPU");
	upmc_table_column(table, UPMC_COLUMN_NUMBER, "TIME (ms)");
	add_event_columns(table, collection, 0);
	for (size_t i = 0; i < collection->nr_targets; i++) {
		const struct target *target = &collection->targets[i];

		upmc_table_cell(table, "%u", target->cpu);
		add_time(table, target->total.end_ns);
		add_values(table, collection, &target->total, target->error);
	}
	if (collection->nr_targets > 1) {
		upmc_table_cell(table, "all");
		upmc_table_cell(table, "%s", "");
		add_values(table, collection, &sum, !sound);
	}
}

/* CSV has the intervals or the totals but not both, so that its columns can be summed. */
void print_totals(const struct collection *collection)
{
	struct upmc_table table = { 0 };

	if (output_format == OUTPUT_JSON) {
		print_totals_json(collection);
	} else if (output_format == OUTPUT_TABLE) {
		if (collection->interval_us)
			putchar('\n');
		fill_totals_table(&table, collection);
		print_table(&table);
	} else if (!collection->interval_us) {
		for (size_t i = 0; i < collection->nr_targets; i++)
			add_span(&table, &collection->targets[i], &collection->targets[i].total);
		print_table(&table);
	}
	upmc_table_free(&table);
}
