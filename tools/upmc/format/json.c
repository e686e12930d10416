// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* JSON: one document for a command, or one on each line for a stream. */
#include "format/writer.h"

/* Rises only if a key goes or changes its meaning. */
#define JSON_OUTPUT_VERSION 1

/* ASCII, because JSON lets through control characters that terminals obey. */
#define FLAGS (JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15))

/* What goes before the next row of a streamed list, once the document has been opened for it. */
static const char *separator;

static void dump(json_t *object, size_t flags)
{
	json_object_set_new(object, "version", json_integer(JSON_OUTPUT_VERSION));
	json_dumpf(object, stdout, flags | FLAGS);
	puts(flags & JSON_EMBED ? "}" : "");
}

static void json_begin(struct rows *rows)
{
	if (rows->layout->json && rows->layout->streamed) {
		printf("{\n  \"%s\": [", rows->layout->json);
		separator = "\n    ";
	} else if (rows->layout->json) {
		rows->array = json_array();
	}
}

static void json_add(struct rows *rows, json_t *row)
{
	if (rows->layout->json_lines) {
		dump(row, JSON_COMPACT);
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
	if (rows->array)
		output_members(json_pack("{sO}", rows->layout->json, rows->array));
}

static void json_document(json_t *object)
{
	if (separator)
		fputs("\n  ],", stdout);
	dump(object, JSON_INDENT(2) | (separator ? JSON_EMBED : 0));
}

const struct writer json_writer = {
	.option = "json",
	.help = "print JSON",
	.begin = json_begin,
	.add = json_add,
	.flush = json_flush,
	.document = json_document,
};
