// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * PAPI's JSON, in PAPI's own layout, which scripts pick apart by lines. It is streamed, because a
 * tree of a million records would take gigabytes. Jansson writes the strings.
 */
#include <inttypes.h>

#include <upmc/ticks.h>

#include "papi/clocks.h"
#include "papi/hardware.h"
#include "papi/hl.h"

#define FORMAT_VERSION "7.0.0.0"

struct writer {
	FILE *file;
	double ns_per_tick, cycles_per_tick;
	int depth;
	bool empty; /* the innermost object has no member yet */
};

static void new_line(struct writer *out)
{
	static const char indent[] = "\n                ";

	fwrite(indent, 1, 1 + 2 * out->depth, out->file);
}

/* Keys need no escaping: an event's label has passed upmc's parser. */
static void put_key(struct writer *out, const char *key)
{
	if (!out->empty)
		fputc(',', out->file);
	out->empty = false;
	new_line(out);
	fputc('"', out->file);
	fputs(key, out->file);
	fputs("\":", out->file);
}

static void open_object(struct writer *out, const char *key)
{
	if (key)
		put_key(out, key);
	fputc('{', out->file);
	out->depth++;
	out->empty = true;
}

static void open_numbered(struct writer *out, size_t number)
{
	char key[24];

	snprintf(key, sizeof(key), "%zu", number);
	open_object(out, key);
}

static void close_object(struct writer *out)
{
	out->depth--;
	out->empty = false;
	new_line(out);
	fputc('}', out->file);
}

static void put_text(struct writer *out, const char *key, const char *text)
{
	put_key(out, key);
	upmc_papi_put_string(out->file, text);
}

static void put_number(struct writer *out, const char *key, int64_t number)
{
	put_key(out, key);
	fprintf(out->file, "\"%" PRId64 "\"", number);
}

/* A count does not pass through a double, which would round a large one. */
static int64_t scaled(uint64_t value, double scale)
{
	if (scale == 1)
		return (int64_t)value;
	return (int64_t)((double)(int64_t)value * scale);
}

static void put_quantity(struct writer *out, const char *key, const struct papi_record *record,
			 unsigned int quantity, double scale)
{
	char read_key[32];

	if (!record->nr_reads) {
		put_number(out, key, scaled(record->values[quantity], scale));
		return;
	}
	open_object(out, key);
	put_number(out, "region_value", scaled(record->values[quantity], scale));
	for (size_t i = 0; i < record->nr_reads; i++) {
		snprintf(read_key, sizeof(read_key), "read_%zu", i + 1);
		put_number(out, read_key,
			   scaled(record->reads[i * papi_nr_quantities() + quantity], scale));
	}
	close_object(out);
}

static void put_record(struct writer *out, const struct papi_record *record)
{
	open_numbered(out, record->id);
	put_text(out, "name", papi_record_name(record));
	put_number(out, "parent_region_id", record->parent ? (int64_t)record->parent->id : -1);
	put_quantity(out, "cycles", record, SAMPLE_TICKS, out->cycles_per_tick);
	put_quantity(out, "real_time_nsec", record, SAMPLE_TICKS, out->ns_per_tick);
	for (unsigned int i = 0; i < upmc_papi_events.group.nr; i++)
		put_quantity(out, upmc_papi_events.labels[i], record, SAMPLE_EVENTS + i, 1);
	close_object(out);
}

static void put_heading(struct writer *out)
{
	const PAPI_hw_info_t *hardware = upmc_papi_hardware();

	put_text(out, "papi_version", FORMAT_VERSION);
	put_text(out, "cpu_info", hardware->model_string);
	put_number(out, "max_cpu_rate_mhz", hardware->cpu_max_mhz);
	put_number(out, "min_cpu_rate_mhz", hardware->cpu_min_mhz);
	open_object(out, "event_definitions");
	for (unsigned int i = 0; i < upmc_papi_events.group.nr; i++) {
		open_object(out, upmc_papi_events.labels[i]);
		/* Whatever the back end: papi_hl_output_writer totals no other component. */
		put_text(out, "component", "perf_event");
		put_text(out, "type", upmc_papi_events.instant[i] ? "instant" : "delta");
		close_object(out);
	}
	close_object(out);
}

void upmc_papi_put_json(FILE *file, struct papi_thread *const *threads, size_t nr)
{
	struct writer out = { .cycles_per_tick = upmc_papi_cycles_per_tick(),
			      .file = file,
			      .ns_per_tick = 1e9 / (double)upmc_ticks_hz() };

	open_object(&out, NULL);
	put_heading(&out);
	open_object(&out, "threads");
	for (size_t i = 0; i < nr; i++) {
		open_numbered(&out, i);
		open_object(&out, "regions");
		for (const struct papi_record *record = threads[i]->first; record;
		     record = record->next)
			if (record->state == RECORD_ENDED)
				put_record(&out, record);
		close_object(&out);
		close_object(&out);
	}
	close_object(&out);
	close_object(&out);
	fputc('\n', file);
}
