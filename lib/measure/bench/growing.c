// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "bench/growing.h"
#include "result/result.h"

/* A benchmark may change the working directory. */
static int make_path_absolute(struct upmc_growing_file *file)
{
	char *cwd, *path;

	if (*file->path == '/')
		return 0;
	cwd = getcwd(NULL, 0);
	if (!cwd)
		return 0;
	path = upmc_join_path(cwd, file->path);
	free(cwd);
	if (!path)
		return upmc_no_memory();
	free(file->path);
	file->path = path;
	return 0;
}

int upmc_growing_open(struct upmc_growing_file *file, const char *given)
{
	int err = upmc_result_path(&file->path, given);

	if (err)
		return err;
	file->kind = upmc_output_kind(file->path);
	if (file->kind != UPMC_OUTPUT_FILE)
		return 0;
	return make_path_absolute(file);
}

static bool is_in_folder(const struct upmc_growing_file *file, const char *folder)
{
	struct stat own, other;
	char *path;
	int ret;

	if (!file->path || file->kind != UPMC_OUTPUT_FILE)
		return false;
	path = strdup(file->path);
	if (!path)
		return false;
	ret = stat(dirname(path), &own);
	free(path);
	if (ret || stat(folder, &other))
		return false;
	return own.st_dev == other.st_dev && own.st_ino == other.st_ino;
}

int upmc_growing_open_copy(struct upmc_growing_file *file, const char *folder,
			   const struct upmc_growing_file *other)
{
	char *with_slash;
	int err;

	if (is_in_folder(other, folder))
		return 0;
	with_slash = upmc_join_path(folder, "");
	if (!with_slash)
		return upmc_no_memory();
	err = upmc_growing_open(file, with_slash);
	free(with_slash);
	return err;
}

int upmc_growing_save(struct upmc_growing_file *file, const struct upmc_result *result,
		      bool cut_short)
{
	const struct upmc_pair flaw = { .next = result->conditions,
					.key = "flaw",
					.value = UPMC_FLAW_CUT_SHORT };
	struct upmc_result saved = *result;
	char *written;
	int err;

	if (!file->path)
		return 0;
	if (cut_short)
		saved.conditions = &flaw;
	err = upmc_result_save(&saved, file->path, &written);
	if (err)
		return err;
	free(file->written);
	file->written = written;
	return 0;
}

/* A failure is not reported here, since the last write tries again and says what is wrong. */
void upmc_growing_add(struct upmc_growing_file *file, const struct upmc_result *result,
		      const struct upmc_benchmark *benchmark)
{
	if (!file->path || file->kind != UPMC_OUTPUT_FILE)
		return;
	if (benchmark == result->benchmarks)
		file->has_all = upmc_growing_save(file, result, true) == 0;
	else if (file->has_all)
		file->has_all = upmc_result_append(benchmark, file->written) == 0;
}

void upmc_growing_close(struct upmc_growing_file *file)
{
	free(file->path);
	free(file->written);
	*file = (struct upmc_growing_file){ 0 };
}
