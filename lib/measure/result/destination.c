// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Chooses the place of a result file, before anything is measured. */
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <upmc/result.h>

#include "base/error.h"
#include "result/existing.h"
#include "result/file.h"
#include "result/rank.h"

static bool names_a_directory(const char *path)
{
	struct stat status;

	if (path[strlen(path) - 1] == '/')
		return true;
	if (!strcmp(path, "-"))
		return false;
	return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Returns NULL without memory. */
static char *choose(const char *given)
{
	char name[UPMC_UNIQUE_NAME_SIZE];

	if (names_a_directory(given)) {
		upmc_unique_name(name);
		return upmc_join_path(given, name);
	}
	if (upmc_rank() <= 0 || upmc_output_kind(given) != UPMC_OUTPUT_FILE)
		return strdup(given);
	/* All the ranks of an MPI job get the same command line. */
	snprintf(name, sizeof(name), "-rank%ld", upmc_rank());
	return upmc_tag_path(given, name, "");
}

static int prepare(const char *path)
{
	char *copy;
	int err;

	if (upmc_output_kind(path) != UPMC_OUTPUT_FILE)
		return 0;
	copy = strdup(path);
	if (!copy)
		return upmc_no_memory();
	err = upmc_prepare_directory(dirname(copy));
	free(copy);
	if (err)
		return err;
	return upmc_check_replaceable(path);
}

int upmc_result_path(char **path, const char *given)
{
	int err;

	*path = NULL;
	if (!*given)
		return upmc_fail(-EINVAL, "the path of the result is empty");
	*path = choose(given);
	if (!*path)
		return upmc_no_memory();

	err = prepare(*path);
	if (err) {
		free(*path);
		*path = NULL;
	}
	return err;
}
