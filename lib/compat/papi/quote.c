// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Writes the user's text as a JSON string, for the file and for warnings. */
#include "papi/hl.h"
#include "text/json.h"

void upmc_papi_put_string(FILE *file, const char *text)
{
	json_t *string = upmc_json_text(text);

	if (string)
		json_dumpf(string, file, JSON_ENCODE_ANY);
	else
		fputs("\"(out of memory)\"", file);
	json_decref(string);
}
