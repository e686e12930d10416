// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "result/fields.h"
#include "result/read_benchmark.h"

/* Writes the elements of an array to @packed. Returns whether all are counts. */
static bool pack_counts(struct upmc_stream *stream, unsigned long long start, FILE *packed)
{
	bool valid = true;

	if (upmc_stream_take(stream, ']'))
		return true;
	do {
		json_t *element = upmc_stream_value(stream);
		uint64_t count;

		if (upmc_json_is_count(element, &count))
			fwrite(&count, sizeof(count), 1, packed);
		else
			valid = false;
		json_decref(element);
		upmc_stream_limit(stream, start);
	} while (upmc_stream_take(stream, ','));
	upmc_stream_expect(stream, ']');
	return valid;
}

static json_t *read_counts(struct upmc_stream *stream, unsigned long long start)
{
	json_t *counts = NULL;
	char *bytes = NULL;
	bool valid, failed;
	FILE *packed;
	size_t size;

	if (!upmc_stream_take(stream, '[')) {
		json_decref(upmc_stream_value(stream));
		return json_true();
	}
	packed = open_memstream(&bytes, &size);
	if (!packed)
		return NULL;
	valid = pack_counts(stream, start, packed);
	failed = ferror(packed);
	if (fclose(packed) == 0 && bytes && !failed)
		counts = valid ? json_stringn_nocheck(bytes, size) : json_false();
	free(bytes);
	return counts;
}

/* @start points to the number of bytes that the stream had given before the record. */
static json_t *read_member_of_series(struct upmc_stream *stream, const char *key, void *start)
{
	upmc_stream_limit(stream, *(unsigned long long *)start);
	if (!strcmp(key, "counts"))
		return read_counts(stream, *(unsigned long long *)start);
	return upmc_stream_value(stream);
}

static json_t *read_member_of_benchmark(struct upmc_stream *stream, const char *key, void *start)
{
	json_t *all;

	upmc_stream_limit(stream, *(unsigned long long *)start);
	if (strcmp(key, "metrics") != 0 || !upmc_stream_take(stream, '['))
		return upmc_stream_value(stream);
	all = json_array();
	if (upmc_stream_take(stream, ']'))
		return all;
	do {
		json_t *series = upmc_stream_object(stream, read_member_of_series, start);

		if (json_array_append_new(all, series) && !stream->err)
			stream->err = upmc_no_memory();
		upmc_stream_limit(stream, *(unsigned long long *)start);
	} while (upmc_stream_take(stream, ','));
	upmc_stream_expect(stream, ']');
	return all;
}

json_t *upmc_read_benchmark(struct upmc_stream *stream)
{
	unsigned long long start = stream->bytes;

	return upmc_stream_object(stream, read_member_of_benchmark, &start);
}
