// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <inttypes.h>
#include <stdlib.h>

#include "text/escape.h"
#include "text/json.h"

json_t *upmc_json_text(const char *text)
{
	json_t *string = json_string(text);
	char *escaped = NULL;
	size_t size;
	FILE *file;

	if (string || !text)
		return string;
	file = open_memstream(&escaped, &size);
	if (!file)
		return NULL;
	upmc_put_text(file, text);
	if (fclose(file) == 0)
		string = json_string(escaped);
	free(escaped);
	return string;
}

json_t *upmc_json_count(uint64_t count)
{
	if (count > INT64_MAX)
		return json_sprintf("%" PRIu64, count);
	return json_integer((json_int_t)count);
}

json_t *upmc_json_pairs(const struct upmc_pair *pair)
{
	json_t *object = json_object();

	if (!object)
		return NULL;
	for (; pair; pair = pair->next) {
		json_t *key = upmc_json_text(pair->key), *value = upmc_json_text(pair->value);
		int ret = json_object_set_new(object, json_string_value(key), value);

		json_decref(key);
		if (ret) {
			json_decref(object);
			return NULL;
		}
	}
	return object;
}
