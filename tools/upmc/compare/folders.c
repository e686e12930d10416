// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

#include <upmc/result.h>

#include "util.h"
#include "compare/folders.h"

#define MAX_OPEN_FOLDERS 8

/* A command may change its working directory. This frees @path. */
static char *absolute(char *path)
{
	char *resolved = realpath(path, NULL);

	if (!resolved)
		print_error("cannot find the folder %s: %m", path);
	free(path);
	return resolved;
}

char *make_scratch_folder(void)
{
	char *path = join_path(environment("TMPDIR") ?: "/tmp", "upmc-XXXXXX");

	if (mkdtemp(path))
		return absolute(path);
	print_error("cannot make the folder %s: %m", path);
	free(path);
	return NULL;
}

char *make_empty_folder(const char *parent, const char *name)
{
	char *path = join_path(parent, name), *with_slash = join_path(path, ""), *file;
	int err = upmc_result_path(&file, with_slash);

	free(file);
	free(with_slash);
	if (err)
		print_error("%s", upmc_errmsg());
	else if (folder_is_empty(path))
		return absolute(path);
	else
		print_error("%s holds earlier runs; give another --output", path);
	free(path);
	return NULL;
}

bool folder_is_empty(const char *folder)
{
	DIR *entries = opendir(folder);
	int nr = 0;

	if (!entries)
		return true;
	while (readdir(entries))
		nr++;
	closedir(entries);
	return nr <= 2; /* "." and ".." */
}

static int remove_if_inside(const char *path, const struct stat *status, int type,
			    struct FTW *place)
{
	if (place->level > 0)
		remove(path);
	return 0;
}

void empty_folder(const char *folder)
{
	nftw(folder, remove_if_inside, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

void remove_folder(const char *folder)
{
	empty_folder(folder);
	rmdir(folder);
}
