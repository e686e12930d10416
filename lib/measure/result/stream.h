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

#endif /* UPMC_RESULT_STREAM_H */
