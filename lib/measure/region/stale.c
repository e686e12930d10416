// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "region/stale.h"
#include "result/file.h"

bool upmc_is_stale(const char *path, const struct stat *stale)
{
	struct stat found;

	if (stat(path, &found))
		return true;
	/* The number of an inode is soon used again. */
	return found.st_ino == stale->st_ino && found.st_size == stale->st_size &&
	       found.st_mtim.tv_sec == stale->st_mtim.tv_sec &&
	       found.st_mtim.tv_nsec == stale->st_mtim.tv_nsec;
}

/*
 * No system call replaces only a certain file. So whatever is there is moved aside and looked at,
 * and the one to keep is linked, which yields to any file that has come meanwhile.
 */
static int swap_in(const char *fresh, const char *path, const char *aside, const struct stat *stale)
{
	const char *keep = fresh;
	int err = 0;

	if (rename(path, aside) == 0 && !upmc_is_stale(aside, stale))
		keep = aside;
	if (link(keep, path) && errno != EEXIST) {
		err = upmc_fail(-errno, "cannot write %s: %m", path);
		rename(aside, path);
	}
	unlink(aside);
	unlink(fresh);
	return err;
}

int upmc_replace_stale(const struct upmc_result *result, const char *path, const struct stat *stale)
{
	char *fresh = upmc_temporary_path(path), *aside = upmc_temporary_path(path);
	int err;

	if (fresh && aside)
		err = upmc_result_write(result, fresh);
	else
		err = upmc_no_memory();
	if (!err)
		err = swap_in(fresh, path, aside, stale);
	free(fresh);
	free(aside);
	return err;
}
