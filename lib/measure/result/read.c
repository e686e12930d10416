// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Reading a result file, record by record, whatever the order of its members. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/locale.h"
#include "result/decode.h"
#include "result/read_benchmark.h"
#include "result/result.h"
#include "result/stream.h"

/* Hands the records of a list, whose opening bracket has been taken, to the builder. */
static void read_records(struct upmc_stream *stream, struct upmc_builder *builder, const char *key)
{
	size_t index = 0;

	if (upmc_stream_take(stream, ']'))
		return;
	do {
		json_t *record;

		if (!strcmp(key, "benchmarks"))
			record = upmc_read_benchmark(stream);
		else
			record = upmc_stream_value(stream);
		if (!record)
			return;
		upmc_builder_add(builder, key, index++, record);
		json_decref(record);
	} while (upmc_stream_take(stream, ','));
	upmc_stream_expect(stream, ']');
}

/* Gives a member's value. For a list that is only a stand-in, since its records are not kept. */
static json_t *read_value(struct upmc_stream *stream, const char *key, void *builder)
{
	if (!upmc_stream_take(stream, '['))
		return upmc_stream_value(stream);
	read_records(stream, builder, key);
	if (upmc_builder_has_list(key))
		return json_null();
	return json_array();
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
static int read_into(struct upmc_result *result, FILE *file, const char *name)
{
	struct upmc_stream stream = { .file = file, .name = name };
	struct upmc_builder builder;
	json_t *top;
	int err;

	upmc_builder_open(&builder, result, name);
	top = upmc_stream_object(&stream, read_value, &builder);
	if (json_is_object(top))
		upmc_stream_expect(&stream, EOF);
	err = stream.err;
	if (err)
		goto out;
	err = check_version(top, name);
	if (err)
		goto out;
	err = upmc_builder_finish(&builder, top);
out:
	upmc_builder_close(&builder);
	json_decref(top);
	free(stream.buffer);
	return err;
}

int upmc_result_read(struct upmc_result **result, FILE *file, const char *name)
{
	locale_t locale;
	int err;

	*result = upmc_result_new();
	if (!*result)
		return upmc_no_memory();
	locale = uselocale(upmc_c_locale());
	err = read_into(*result, file, name);
	uselocale(locale);
	if (err) {
		upmc_result_free(*result);
		*result = NULL;
	}
	return err;
}
