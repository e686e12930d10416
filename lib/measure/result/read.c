// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Reading a result file, record by record, whatever the order of its members. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/locale.h"
#include "result/decode.h"
#include "result/result.h"
#include "result/stream.h"

/* Gives the member's value, or null in place of a list whose records have gone to the builder. */
static json_t *read_member(struct upmc_stream *stream, struct upmc_builder *builder,
			   const char *key)
{
	if (!upmc_stream_take(stream, '['))
		return upmc_stream_value(stream);
	if (upmc_stream_take(stream, ']'))
		return upmc_builder_has_list(key) ? json_null() : json_array();
	for (size_t index = 0; !stream->err; index++) {
		json_t *record = upmc_stream_value(stream);

		if (record)
			upmc_builder_add(builder, key, index, record);
		json_decref(record);
		if (!upmc_stream_take(stream, ','))
			break;
	}
	upmc_stream_expect(stream, ']');
	return upmc_builder_has_list(key) ? json_null() : json_array();
}

/* Gathers the members in @top, which stays empty if the text is no object. */
static int read_members(struct upmc_stream *stream, struct upmc_builder *builder, json_t *top)
{
	if (!upmc_stream_take(stream, '{')) {
		json_decref(upmc_stream_value(stream));
		return stream->err;
	}
	for (bool more = upmc_stream_peek(stream) != '}'; more && !stream->err;
	     more = upmc_stream_take(stream, ',')) {
		json_t *key = upmc_stream_value(stream), *value = NULL;
		const char *name = json_string_value(key);

		if (key && (!name || json_object_get(top, name)))
			stream->err = upmc_fail(
				-EBADMSG,
				"%s is not valid JSON: line %llu: a new member's name expected",
				stream->name, stream->line + 1);
		upmc_stream_expect(stream, ':');
		if (!stream->err)
			value = read_member(stream, builder, name);
		if (value && json_object_set_new(top, name, value))
			stream->err = upmc_no_memory();
		json_decref(key);
	}
	upmc_stream_expect(stream, '}');
	upmc_stream_expect(stream, EOF);
	return stream->err;
}

static int check_version(const json_t *json, const char *name)
{
	const char *format = json_string_value(json_object_get(json, "format"));
	double version = json_number_value(json_object_get(json, "version"));

	if (!format || strcmp(format, UPMC_RESULT_FORMAT) != 0)
		return upmc_fail(-EBADMSG, "%s is not a upmc result file", name);
	if (version > UPMC_RESULT_VERSION)
		return upmc_fail(
			-EPROTONOSUPPORT,
			"%s has the newer format %g, and upmc %s reads up to %d: upgrade upmc",
			name, version, UPMC_VERSION, UPMC_RESULT_VERSION);
	if (version < 1)
		return upmc_fail(-EBADMSG, "%s is damaged: it has no valid \"version\"", name);
	return 0;
}

/* A record that cannot be decoded matters only once the file has proved to be ours, and not newer. */
int upmc_result_read(struct upmc_result **result, FILE *file, const char *name)
{
	struct upmc_stream stream = { .file = file, .name = name };
	locale_t locale = uselocale(upmc_c_locale());
	struct upmc_builder builder;
	json_t *top = json_object();
	int err;

	*result = upmc_result_new();
	upmc_builder_open(&builder, *result, name);
	err = *result && top ? read_members(&stream, &builder, top) : upmc_no_memory();
	err = err ?: check_version(top, name) ?: upmc_builder_finish(&builder, top);
	upmc_builder_close(&builder);
	if (err) {
		upmc_result_free(*result);
		*result = NULL;
	}
	json_decref(top);
	free(stream.buffer);
	uselocale(locale);
	return err;
}
