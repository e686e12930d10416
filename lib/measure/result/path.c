// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "result/path.h"

int upmc_make_directories(const char *directory)
{
	char *path = strdup(directory);
	int err = path ? 0 : -ENOMEM;
	struct stat status;

	for (size_t end = 1; !err && directory[end - 1]; end++) {
		if (directory[end] && directory[end] != '/')
			continue;
		path[end] = '\0';
		err = mkdir(path, 0777) && errno != EEXIST ? -errno : 0;
		path[end] = directory[end];
	}
	free(path);
	if (err)
		return err;
	if (stat(directory, &status) || access(directory, W_OK))
		return -errno;
	return S_ISDIR(status.st_mode) ? 0 : -ENOTDIR;
}
