// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* JSON: one document for a command, or one on each line for a stream. */
#include "format/writer.h"

/* Rises only if a key goes or changes its meaning. */
#define JSON_OUTPUT_VERSION 1

/* ASCII, because JSON lets through control characters that terminals obey. */
#define FLAGS (JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15))

/* What goes before the next row of a streamed list, once the document has been opened for it. */
static const char *separator;

/* The members that the command has given so far, or NULL. */
static json_t *document;

static void dump(json_t *object, size_t flags)
{
	json_object_set_new(object, "version", json_integer(JSON_OUTPUT_VERSION));
	json_dumpf(object, stdout, flags | FLAGS);
}

static void json_members(json_t *object)
{
	if (!document)
		document = json_object();
	json_object_update(document, object);
}

static void json_begin(struct rows *rows)
{
	if (!rows->layout->json)
		return;
	if (rows->layout->streamed) {
		printf("{\n  \"%s\": [", rows->layout->json);
		separator = "\n    ";
	} else {
		rows->array = json_array();
	}
}

static void json_add(struct rows *rows, json_t *row)
{
	if (rows->layout->json_lines) {
		dump(row, JSON_COMPACT);
		putchar('\n');
	} else if (rows->array) {
		json_array_append(rows->array, row);
	} else if (rows->layout->json) {
		fputs(separator, stdout);
		json_dumpf(row, stdout, FLAGS);
		separator = ",\n    ";
	}
}

static void json_flush(struct rows *rows)
{
	json_t *member;

	if (!rows->array)
		return;
	member = json_pack("{sO}", rows->layout->json, rows->array);
	json_members(member);
	json_decref(member);
}

static void json_finish(void)
{
	if (!document)
		return;
	if (separator) {
		/* The streamed list has opened the document, and the members follow it. */
		fputs("\n  ],", stdout);
		dump(document, JSON_INDENT(2) | JSON_EMBED);
		putchar('}');
	} else {
		dump(document, JSON_INDENT(2));
	}
	putchar('\n');
	json_decref(document);
	document = NULL;
}

static int json_take(const struct forms *forms, const void *arg)
{
	return forms->records(arg);
}

const struct writer json_writer = {
	.option = "json",
	.help = "print JSON",
	.take = json_take,
	.begin = json_begin,
	.add = json_add,
	.flush = json_flush,
	.members = json_members,
	.finish = json_finish,
};
