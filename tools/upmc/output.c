// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdarg.h>
#include <stdlib.h>

#include "../../lib/text/json.h"
#include "command.h"
#include "output.h"

/* Rises only if a key goes or changes its meaning. */
#define JSON_OUTPUT_VERSION 1

enum output_format output_format;
const char *command_name;

static void put_program(void)
{
	fprintf(stderr, "upmc%s%s", command_name ? " " : "", command_name ? command_name : "");
}

static __attribute__((format(printf, 1, 0))) void put_message(const char *format, va_list args)
{
	char *message;

	if (vasprintf(&message, format, args) < 0)
		message = NULL;
	fflush(stdout);
	put_program();
	fputs(": ", stderr);
	upmc_put_text(stderr, message ? message : "out of memory");
	free(message);
}

void print_error(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	put_message(format, args);
	va_end(args);
	fputc('\n', stderr);
}

void print_usage_error(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	put_message(format, args);
	va_end(args);
	fputs("; see \"", stderr);
	put_program();
	fputs(" --help\"\n", stderr);
}

void *must(void *pointer)
{
	if (!pointer) {
		print_error("out of memory");
		exit(EXIT_USAGE);
	}
	return pointer;
}

void print_table(struct upmc_table *table)
{
	if ((output_format == OUTPUT_CSV ? upmc_table_print_csv : upmc_table_print)(table, stdout))
		must(NULL);
}

json_t *json_text(const char *text)
{
	return text ? must(upmc_json_text(text)) : json_null();
}

static void dump(json_t *object, size_t flags)
{
	if (!json_object_get(must(object), "version"))
		json_object_set_new(object, "version", json_integer(JSON_OUTPUT_VERSION));
	/* ASCII, because JSON lets through control characters that terminals obey. */
	json_dumpf(object, stdout, flags | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
	putchar('\n');
	json_decref(object);
}

void print_json(json_t *object)
{
	dump(object, JSON_INDENT(2));
}

void print_json_line(json_t *object)
{
	dump(object, JSON_COMPACT);
	fflush(stdout);
}
