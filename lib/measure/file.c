// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "measure/clock.h"
#include "measure/conditions.h"
#include "measure/file.h"
#include "set/error.h"

int upmc_make_directory(const char *directory)
{
	size_t length = strlen(directory);
	char path[PATH_MAX];
	struct stat status;
	int err = length < PATH_MAX ? 0 : ENAMETOOLONG;

	for (size_t end = 1; !err && end <= length; end++) {
		if (end < length && directory[end] != '/')
			continue;
		snprintf(path, sizeof(path), "%.*s", (int)end, directory);
		if (mkdir(path, 0777) && errno != EEXIST)
			err = errno;
	}
	if (!err && (stat(directory, &status) || access(directory, W_OK)))
		err = errno;
	else if (!err && !S_ISDIR(status.st_mode))
		err = ENOTDIR;
	if (err)
		return upmc_fail(-err, "cannot write into the directory %s: %s", directory,
				 strerror(err));
	return 0;
}

/* Process IDs repeat across machines and containers that share a directory. */
static uint64_t unique_number(void)
{
	uint64_t number;

	/* Early in a boot the kernel has no randomness to give. */
	if (getrandom(&number, sizeof(number), GRND_NONBLOCK) != sizeof(number))
		number = upmc_clock_ns(CLOCK_REALTIME);
	return number;
}

int upmc_unique_path(char path[PATH_MAX], const char *directory)
{
	size_t length = strlen(directory);
	char rank[32] = "";

	if (upmc_rank() >= 0)
		snprintf(rank, sizeof(rank), "-rank%ld", upmc_rank());
	if (snprintf(path, PATH_MAX, "%s%s%.64s%s-%d-%016" PRIx64 ".json", directory,
		     length && directory[length - 1] == '/' ? "" : "/",
		     program_invocation_short_name, rank, getpid(), unique_number()) >= PATH_MAX)
		return upmc_fail(-ENAMETOOLONG, "the name of the directory %.64s... is too long",
				 directory);
	return 0;
}

static int fill_and_close(FILE *file, int (*fill)(FILE *file, const void *arg), const void *arg)
{
	int err = fill(file, arg);

	/* Pipes and terminals answer fsync() with EINVAL. */
	if (!err && (fflush(file) || (fsync(fileno(file)) && errno != EINVAL)))
		err = -errno;
	if (fclose(file) && !err)
		err = -errno;
	return err;
}

static int replace(const char *path, int (*fill)(FILE *file, const void *arg), const void *arg)
{
	char resolved[PATH_MAX], temporary[PATH_MAX + 32];
	struct stat old;
	bool exists = stat(path, &old) == 0;
	FILE *file;
	int err;

	/* A device or a pipe is written to, never replaced. */
	if (exists && !S_ISREG(old.st_mode)) {
		file = fopen(path, "we");
		return file ? fill_and_close(file, fill, arg) : -errno;
	}
	/* A symbolic link stays, and its target is replaced. */
	if (exists && realpath(path, resolved))
		path = resolved;
	snprintf(temporary, sizeof(temporary), "%s.%016" PRIx64, path, unique_number());
	file = fopen(temporary, "wxe");
	if (!file)
		return -errno;
	if (exists)
		fchmod(fileno(file), old.st_mode & 0777);
	err = fill_and_close(file, fill, arg);
	if (!err && rename(temporary, path))
		err = -errno;
	if (err)
		unlink(temporary);
	return err;
}

int upmc_replace_file(const char *path, int (*fill)(FILE *file, const void *arg), const void *arg)
{
	int err = replace(path, fill, arg);

	return err ? upmc_fail(err, "cannot write %s: %s", path, strerror(-err)) : 0;
}
