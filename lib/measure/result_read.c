// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Reading a result file: the JSON, and the version of its format. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "measure/result.h"
#include "measure/result_decode.h"
#include "set/error.h"

struct input {
	FILE *file;
	size_t bytes;
	char first, last;
	int err;
};

static size_t feed(void *buffer, size_t size, void *arg)
{
	struct input *input = arg;
	size_t got = fread(buffer, 1, size, input->file);

	if (got && !input->bytes)
		input->first = *(char *)buffer;
	if (got)
		input->last = ((char *)buffer)[got - 1];
	input->bytes += got;
	if (ferror(input->file))
		input->err = -errno;
	else if (input->bytes > UPMC_RESULT_MAX_BYTES)
		input->err = -EFBIG;
	return input->err ? (size_t)-1 : got;
}

/* A cut may also fall within a number or a character, which is then an error in the last bytes. */
static bool ends_early(const json_error_t *error, const struct input *input)
{
	enum json_error_code code = json_error_code(error);

	if (code == json_error_premature_end_of_input)
		return true;
	return input->first == '{' && code != json_error_end_of_input_expected &&
	       input->last != '\n' && input->last != '}' &&
	       (size_t)error->position + 4 > input->bytes;
}

static int load(json_t **json, FILE *file, const char *name)
{
	struct input input = { .file = file };
	json_error_t error;
	struct stat status;

	if (fstat(fileno(file), &status) == 0 && status.st_size > UPMC_RESULT_MAX_BYTES)
		input.err = -EFBIG;
	else
		*json = json_load_callback(feed, &input, JSON_REJECT_DUPLICATES, &error);
	if (input.err == -EFBIG)
		return upmc_fail(-EFBIG, "%s is over the limit of 1 GiB for a result file", name);
	if (input.err)
		return upmc_fail(input.err, "cannot read %s: %s", name, strerror(-input.err));
	if (*json)
		return 0;
	if (json_error_code(&error) == json_error_out_of_memory || !error.text[0])
		return upmc_fail(-ENOMEM, "out of memory while reading %s", name);
	if (!input.bytes)
		return upmc_fail(-EBADMSG, "%s is empty", name);
	if (ends_early(&error, &input))
		return upmc_fail(-EBADMSG, "%s is truncated: it ends in line %d, after %zu bytes",
				 name, error.line, input.bytes);
	return upmc_fail(-EBADMSG, "%s is not valid JSON: line %d, column %d: %s", name, error.line,
			 error.column, error.text);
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

int upmc_result_read(struct upmc_result **result, FILE *file, const char *name)
{
	json_t *json = NULL;
	int err = load(&json, file, name);

	*result = NULL;
	if (!err)
		err = check_version(json, name);
	if (!err) {
		*result = upmc_result_new();
		err = *result ? upmc_result_decode(*result, json, name) : upmc_no_memory();
	}
	if (err) {
		upmc_result_free(*result);
		*result = NULL;
	}
	json_decref(json);
	return err;
}
