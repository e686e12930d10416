/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Reads a JSON text in pieces. Jansson parses each value; this only steps over the brackets, commas
 * and colons around them, so that no more than one record is in memory as a tree.
 */
#ifndef UPMC_RESULT_STREAM_H
#define UPMC_RESULT_STREAM_H

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* Set @file and @name, and free @buffer at the end. After an error nothing more is read. */
struct upmc_stream {
	FILE *file;
	const char *name;
	int err;

	char *buffer;
	size_t capacity, start, end; /* the bytes from @start to @end have not been taken */
	unsigned long long bytes, line; /* taken so far */
};

/* Gives the next character that is not a space, without taking it; or EOF. */
int upmc_stream_peek(struct upmc_stream *stream);

/* Takes @c if it comes next. */
bool upmc_stream_take(struct upmc_stream *stream, char c);

/* Takes @c, which may be EOF, or else fails. */
void upmc_stream_expect(struct upmc_stream *stream, int c);

/* Gives the next value, or NULL after an error. */
json_t *upmc_stream_value(struct upmc_stream *stream);

/* Reads the value of the member @key. */
typedef json_t *upmc_member_fn(struct upmc_stream *stream, const char *key, void *arg);

/* As upmc_stream_value(), but if that is an object, @read_value reads each of its members. */
json_t *upmc_stream_object(struct upmc_stream *stream, upmc_member_fn *read_value, void *arg);

/* Fails if more than a record's limit has been taken since @bytes had that value. */
void upmc_stream_limit(struct upmc_stream *stream, unsigned long long bytes);

#endif /* UPMC_RESULT_STREAM_H */
