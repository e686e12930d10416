// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "result/fields.h"
#include "result/result.h"
#include "base/error.h"

/* Room for any name or message of the library's, even with each byte spelt out. */
#define MAX_TEXT 4096

void upmc_decode_fail(struct upmc_decoder *decoder, const char *key, const char *problem)
{
	if (decoder->err)
		return;
	if (decoder->list)
		decoder->err =
			upmc_fail(-EBADMSG, "%s is damaged: \"%s\" in %s[%zu] %s", decoder->file,
				  key, decoder->list, decoder->index, problem);
	else
		decoder->err = upmc_fail(-EBADMSG, "%s is damaged: \"%s\" %s", decoder->file, key,
					 problem);
}

void *upmc_decode_alloc(struct upmc_decoder *decoder, size_t n, size_t size)
{
	void *memory;

	if (decoder->err)
		return NULL;
	memory = upmc_result_alloc(decoder->result, n, size);
	if (!memory)
		decoder->err = upmc_no_memory();
	return memory;
}

bool upmc_json_is_count(const json_t *json, uint64_t *count)
{
	const char *digits = json_string_value(json);
	double real = json_real_value(json);
	char *end;

	if (json_is_integer(json) && json_integer_value(json) >= 0) {
		*count = json_integer_value(json);
		return true;
	}
	/* A tool that keeps numbers as doubles may have rewritten the file. */
	if (json_is_real(json) && real >= 0 && real <= 0x1p53 && real == floor(real)) {
		*count = (uint64_t)real;
		return true;
	}
	if (!digits || !isdigit((unsigned char)*digits))
		return false;
	errno = 0;
	*count = strtoull(digits, &end, 10);
	return !errno && !*end;
}

uint64_t upmc_decode_count(struct upmc_decoder *decoder, const json_t *json, const char *key)
{
	uint64_t count;

	if (upmc_json_is_count(json, &count))
		return count;
	upmc_decode_fail(decoder, key, "is not an exact count from 0 to 2^64 - 1");
	return 0;
}

const char *upmc_decode_text(struct upmc_decoder *decoder, const json_t *json, const char *key)
{
	if (!json_is_string(json) || json_string_length(json) > MAX_TEXT)
		upmc_decode_fail(decoder, key, "is not a string of at most 4096 bytes");
	if (decoder->err)
		return NULL;
	return upmc_result_text(decoder->result, json_string_value(json));
}

const json_t *upmc_field(struct upmc_decoder *decoder, const json_t *record, const char *key,
			 enum upmc_need need)
{
	const json_t *json = json_object_get(record, key);

	if (json_is_null(json))
		json = NULL;
	if (!json && need == UPMC_REQUIRED)
		upmc_decode_fail(decoder, key, "is missing");
	return decoder->err ? NULL : json;
}

const json_t *upmc_field_array(struct upmc_decoder *decoder, const json_t *record, const char *key,
			       enum upmc_need need)
{
	const json_t *json = upmc_field(decoder, record, key, need);

	if (json && !json_is_array(json))
		upmc_decode_fail(decoder, key, "is not an array");
	return decoder->err ? NULL : json;
}

uint64_t upmc_field_count(struct upmc_decoder *decoder, const json_t *record, const char *key,
			  enum upmc_need need)
{
	const json_t *json = upmc_field(decoder, record, key, need);

	if (!json)
		return 0;
	return upmc_decode_count(decoder, json, key);
}

const char *upmc_field_text(struct upmc_decoder *decoder, const json_t *record, const char *key,
			    enum upmc_need need)
{
	const json_t *json = upmc_field(decoder, record, key, need);

	if (!json)
		return NULL;
	return upmc_decode_text(decoder, json, key);
}

const uint64_t *upmc_field_counts(struct upmc_decoder *decoder, const json_t *record,
				  const char *key, size_t n, enum upmc_need need)
{
	const json_t *array = upmc_field_array(decoder, record, key, need);
	uint64_t *values;

	if (!array)
		return NULL;
	if (json_array_size(array) != n)
		upmc_decode_fail(decoder, key, "does not have one count per metric");
	values = upmc_decode_alloc(decoder, n, sizeof(*values));
	if (!values)
		return NULL;
	for (size_t i = 0; i < n; i++)
		values[i] = upmc_decode_count(decoder, json_array_get(array, i), key);
	return values;
}
