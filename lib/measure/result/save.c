// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Keeps a result that is not whole from replacing one that is. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <upmc/result.h>

#include "base/error.h"
#include "result/existing.h"
#include "result/file.h"

enum occupant {
	NOTHING, /* no file, an empty one or a damaged result */
	PART, /* a result with a flaw */
	KEEPER, /* a whole result, or any file that is not known to be less */
};

static bool is_whole(const struct upmc_result *result)
{
	for (const struct upmc_benchmark *item = result->benchmarks; item; item = item->next)
		if (item->flaw)
			return false;
	return !upmc_pair_find(result->conditions, "flaw");
}

static enum occupant occupant_of(const char *path)
{
	enum occupant occupant = KEEPER;
	struct upmc_result *result;
	FILE *file;
	int err;

	/* If the path itself is at fault, writing will say so. */
	if (access(path, F_OK))
		return NOTHING;
	if (upmc_check_replaceable(path))
		return KEEPER;
	file = fopen(path, "re");
	if (!file)
		return KEEPER;
	err = upmc_result_read(&result, file, path);
	fclose(file);
	if (err == -EBADMSG)
		return NOTHING;
	if (!err && !is_whole(result))
		occupant = PART;
	upmc_result_free(result);
	return occupant;
}

/* Gives the first name beside @path that a part may take, or NULL without memory. */
static char *place_beside(const char *path, enum occupant *occupant)
{
	char *place = NULL;

	do {
		char *next = upmc_tag_path(place ?: path, ".partial", ".json");

		free(place);
		place = next;
		if (!place)
			return NULL;
		*occupant = occupant_of(place);
	} while (*occupant == KEEPER);
	return place;
}

static void remove_part(const char *path)
{
	enum occupant occupant;
	char *place = place_beside(path, &occupant);

	if (place && occupant == PART)
		unlink(place);
	free(place);
}

static int write_whole(const struct upmc_result *result, const char *path)
{
	/* The file may have come while the result was being measured. */
	int err = upmc_check_replaceable(path);

	if (err)
		return err;
	err = upmc_result_write(result, path);
	if (err)
		return err;
	remove_part(path);
	return 0;
}

int upmc_result_save(const struct upmc_result *result, const char *path, char **written)
{
	bool is_file = upmc_output_kind(path) == UPMC_OUTPUT_FILE;
	bool whole = is_whole(result);
	enum occupant occupant;
	char *place;
	int err;

	if (written)
		*written = NULL;
	if (is_file && !whole && occupant_of(path) == KEEPER)
		place = place_beside(path, &occupant);
	else
		place = strdup(path);
	if (!place)
		return upmc_no_memory();

	if (is_file && whole)
		err = write_whole(result, place);
	else
		err = upmc_result_write(result, place);
	if (!err && written)
		*written = place;
	else
		free(place);
	return err;
}
