// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "result/path.h"

/* Tries each leading part of @directory that ends at a slash, and then the whole. */
static int make_each(const char *directory)
{
	size_t length = strlen(directory);
	char *path = strdup(directory);
	int err = 0;

	if (!path)
		return -ENOMEM;
	for (size_t end = 1; end <= length; end++) {
		if (end < length && directory[end] != '/')
			continue;
		path[end] = '\0';
		if (mkdir(path, 0777) && errno != EEXIST) {
			err = -errno;
			break;
		}
		path[end] = directory[end];
	}
	free(path);
	return err;
}

int upmc_make_directories(const char *directory)
{
	int err = make_each(directory);
	struct stat status;

	if (err)
		return err;
	if (stat(directory, &status))
		return -errno;
	if (access(directory, W_OK))
		return -errno;
	return S_ISDIR(status.st_mode) ? 0 : -ENOTDIR;
}
