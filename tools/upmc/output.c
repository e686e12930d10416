// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdarg.h>

#include "command.h"
#include "format/writer.h"
#include "text/json.h"

static const struct writer *chosen = &table_writer;
static json_t *document;

int output_choose(const struct writer *writer)
{
	if (chosen != &table_writer && chosen != writer)
		return usage_error("choose one of --%s and --%s", chosen->option, writer->option);
	chosen = writer;
	return 0;
}

void output_finish(void)
{
	if (document && chosen->document)
		chosen->document(document);
	json_decref(document);
	document = NULL;
}

void rows_begin(struct rows *rows, const struct layout *layout)
{
	*rows = (struct rows){ .layout = layout };
	chosen->begin(rows);
}

void rows_add(struct rows *rows, json_t *row)
{
	chosen->add(rows, must(row));
	json_decref(row);
}

void rows_flush(struct rows *rows)
{
	chosen->flush(rows);
}

void rows_discard(struct rows *rows)
{
	upmc_table_free(&rows->table);
	json_decref(rows->array);
}

void rows_end(struct rows *rows)
{
	rows_flush(rows);
	rows_discard(rows);
}

void output_table(struct upmc_table *table)
{
	if (chosen->table)
		chosen->table(table);
	upmc_table_free(table);
}

static __attribute__((format(printf, 2, 0))) void put_line(void (*put)(const char *text),
							   const char *format, va_list args)
{
	char *text;

	if (vasprintf(&text, format, args) < 0)
		must(NULL);
	if (put)
		put(text);
	free(text);
}

void output_line(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	put_line(chosen->line, format, args);
	va_end(args);
}

void output_heading(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	put_line(chosen->heading ?: chosen->line, format, args);
	va_end(args);
}

void output_chart(json_t *chart)
{
	if (chosen->chart)
		chosen->chart(must(chart));
	json_decref(chart);
}

void output_stack(const char *const *names, size_t nr, uint64_t count)
{
	if (chosen->stack)
		chosen->stack(names, nr, count);
}

void output_gap(void)
{
	output_line("%s", "");
}

void output_members(json_t *object)
{
	if (!document)
		document = json_object();
	json_object_update_new(document, must(object));
}

bool output_is_for_people(void)
{
	return chosen->table;
}

bool output_has_document(void)
{
	return chosen->document;
}

bool output_has_charts(void)
{
	return chosen->chart;
}

bool output_has_stacks(void)
{
	return chosen->stack;
}

bool output_is_plain_text(void)
{
	return chosen == &table_writer;
}

json_t *json_text(const char *text)
{
	return text ? must(upmc_json_text(text)) : json_null();
}

const char *text_of(const json_t *row, const char *key)
{
	return json_string_value(json_object_get(row, key));
}
