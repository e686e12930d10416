// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include "format/writer.h"

static const struct writer *chosen = &table_writer;

int output_choose(const struct writer *writer)
{
	if (chosen != &table_writer && chosen != writer)
		return usage_error("choose one of --%s and --%s", chosen->option, writer->option);
	chosen = writer;
	return 0;
}

void output_finish(void)
{
	if (chosen->finish)
		chosen->finish();
}

void rows_begin(struct rows *rows, const struct layout *layout)
{
	*rows = (struct rows){ .layout = layout };
	if (chosen->begin)
		chosen->begin(rows);
}

void rows_add(struct rows *rows, json_t *row)
{
	if (chosen->add)
		chosen->add(rows, must(row));
	json_decref(row);
}

void rows_add_sum(struct rows *rows, json_t *row)
{
	if (chosen->add_sum)
		chosen->add_sum(rows, must(row));
	json_decref(row);
}

void rows_flush(struct rows *rows)
{
	if (chosen->flush)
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

	if (!put)
		return;
	text = text_vprintf(format, args);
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

void output_title(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	put_line(chosen->heading, format, args);
	va_end(args);
}

void output_fold(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	put_line(chosen->fold, format, args);
	va_end(args);
}

void output_unfold(void)
{
	if (chosen->unfold)
		chosen->unfold();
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
	if (chosen->members)
		chosen->members(must(object));
	json_decref(object);
}

void output_keep(json_t **list, const json_t *row)
{
	if (!chosen->members)
		return;
	if (!*list)
		*list = json_array();
	json_array_append_new(*list, json_deep_copy(row));
}

int output_offer(const struct forms *forms, const void *arg)
{
	return chosen->take(forms, arg);
}
