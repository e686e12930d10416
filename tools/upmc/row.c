// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include "message.h"
#include "row.h"
#include "text/json.h"

json_t *json_text(const char *text)
{
	if (!text)
		return json_null();
	return must(upmc_json_text(text));
}

const char *text_of(const json_t *row, const char *key)
{
	return json_string_value(json_object_get(row, key));
}
