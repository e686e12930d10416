// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include <upmc/result.h>

#include "base/error.h"
#include "result/stream.h"

#define FIRST_CAPACITY (1 << 16)
/* An error this near to the end of the bytes may be a number, a word or a character that was cut. */
#define LONGEST_TOKEN 16

static void fail_too_large(struct upmc_stream *stream)
{
	stream->err = upmc_fail(-EFBIG, "%s has a record over the limit of 1 GiB", stream->name);
}

void upmc_stream_limit(struct upmc_stream *stream, unsigned long long bytes)
{
	if (!stream->err && stream->bytes - bytes > UPMC_RESULT_MAX_BYTES)
		fail_too_large(stream);
}

/* Returns whether there are more bytes than before. */
static bool fill(struct upmc_stream *stream)
{
	size_t kept = stream->end - stream->start, got;

	if (stream->err || feof(stream->file))
		return false;
	if (kept >= UPMC_RESULT_MAX_BYTES) {
		fail_too_large(stream);
		return false;
	}
	if (kept == stream->capacity) {
		char *buffer = realloc(stream->buffer, MAX(2 * kept, FIRST_CAPACITY));

		if (!buffer) {
			stream->err = upmc_no_memory();
			return false;
		}
		stream->buffer = buffer;
		stream->capacity = MAX(2 * kept, FIRST_CAPACITY);
	}
	memmove(stream->buffer, stream->buffer + stream->start, kept);
	got = fread(stream->buffer + kept, 1, stream->capacity - kept, stream->file);
	stream->start = 0;
	stream->end = kept + got;
	if (ferror(stream->file))
		stream->err = upmc_fail(-errno, "cannot read %s: %m", stream->name);
	return got && !stream->err;
}

static void advance(struct upmc_stream *stream, size_t length)
{
	for (size_t i = 0; i < length; i++)
		if (stream->buffer[stream->start + i] == '\n')
			stream->line++;
	stream->start += length;
	stream->bytes += length;
}

int upmc_stream_peek(struct upmc_stream *stream)
{
	if (stream->err)
		return EOF;
	for (;;) {
		unsigned char c;

		if (stream->start == stream->end) {
			if (!fill(stream))
				return EOF;
		}
		c = stream->buffer[stream->start];
		if (c != ' ' && c != '\t' && c != '\r' && c != '\n')
			return c;
		advance(stream, 1);
	}
}

bool upmc_stream_take(struct upmc_stream *stream, char c)
{
	if (upmc_stream_peek(stream) != c)
		return false;
	advance(stream, 1);
	return true;
}

static void fail_truncated(struct upmc_stream *stream)
{
	if (stream->err)
		return;
	advance(stream, stream->end - stream->start);
	if (!stream->bytes)
		stream->err = upmc_fail(-EBADMSG, "%s is empty", stream->name);
	else
		stream->err = upmc_fail(-EBADMSG,
					"%s is truncated: it ends in line %llu, after %llu bytes",
					stream->name, stream->line + 1, stream->bytes);
}

void upmc_stream_expect(struct upmc_stream *stream, int c)
{
	int next = upmc_stream_peek(stream);

	if (next == EOF && c == EOF)
		return;
	if (next == c)
		advance(stream, 1);
	else if (next == EOF)
		fail_truncated(stream);
	else if (c == EOF)
		stream->err =
			upmc_fail(-EBADMSG, "%s is not valid JSON: line %llu: end of file expected",
				  stream->name, stream->line + 1);
	else
		stream->err = upmc_fail(-EBADMSG, "%s is not valid JSON: line %llu: '%c' expected",
					stream->name, stream->line + 1, c);
}

static bool stopped_near_the_end(const struct upmc_stream *stream, const json_error_t *error)
{
	return (size_t)error->position + LONGEST_TOKEN > stream->end - stream->start;
}

static bool is_truncated(const struct upmc_stream *stream, const json_error_t *error)
{
	if (!stopped_near_the_end(stream, error))
		return false;
	if (json_error_code(error) == json_error_premature_end_of_input)
		return true;
	/* A file that was cut within a token began well, and lacks the ending of a whole one. */
	return stream->bytes && !strchr("}\n", stream->buffer[stream->end - 1]);
}

static void fail_to_parse(struct upmc_stream *stream, const json_error_t *error)
{
	if (json_error_code(error) == json_error_out_of_memory || !error->text[0])
		stream->err = upmc_fail(-ENOMEM, "out of memory while reading %s", stream->name);
	else if (is_truncated(stream, error))
		fail_truncated(stream);
	else
		stream->err = upmc_fail(-EBADMSG, "%s is not valid JSON: line %llu: %s",
					stream->name, stream->line + error->line, error->text);
}

json_t *upmc_stream_value(struct upmc_stream *stream)
{
	json_error_t error;
	json_t *json;

	if (upmc_stream_peek(stream) == EOF) {
		fail_truncated(stream);
		return NULL;
	}
	/* The value may go on past the bytes that have been read. Then it is parsed again with more. */
	for (;;) {
		json = json_loadb(stream->buffer + stream->start, stream->end - stream->start,
				  JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES,
				  &error);
		if (!stopped_near_the_end(stream, &error))
			break;
		if (!fill(stream))
			break;
		json_decref(json);
	}

	if (stream->err) {
		json_decref(json);
		return NULL;
	}
	if (json)
		advance(stream, error.position);
	else
		fail_to_parse(stream, &error);
	return json;
}

static void read_member(struct upmc_stream *stream, json_t *object, upmc_member_fn *read_value,
			void *arg)
{
	json_t *key = upmc_stream_value(stream), *value;
	const char *name = json_string_value(key);

	if (!key)
		return;
	if (!name || json_object_get(object, name)) {
		stream->err = upmc_fail(
			-EBADMSG, "%s is not valid JSON: line %llu: a new member's name expected",
			stream->name, stream->line + 1);
		goto out;
	}
	upmc_stream_expect(stream, ':');
	value = read_value(stream, name, arg);
	if (json_object_set_new(object, name, value) && !stream->err)
		stream->err = upmc_no_memory();
out:
	json_decref(key);
}

json_t *upmc_stream_object(struct upmc_stream *stream, upmc_member_fn *read_value, void *arg)
{
	json_t *object;

	if (!upmc_stream_take(stream, '{'))
		return upmc_stream_value(stream);
	object = json_object();
	if (upmc_stream_peek(stream) != '}') {
		do
			read_member(stream, object, read_value, arg);
		while (upmc_stream_take(stream, ','));
	}
	upmc_stream_expect(stream, '}');
	if (!object && !stream->err)
		stream->err = upmc_no_memory();
	if (!stream->err)
		return object;
	json_decref(object);
	return NULL;
}
