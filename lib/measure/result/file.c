// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/write_shield.h"
#include "result/file.h"
#include "result/own_stream.h"
#include "result/path.h"
#include "result/rank.h"

#define MAX_LINKS 40

int upmc_prepare_directory(const char *directory)
{
	int err = upmc_make_directories(directory);

	if (err)
		return upmc_fail(err, "cannot write into the directory %s: %s", directory,
				 strerror(-err));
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

/* Leading dots are left out, because "upmc report" passes over hidden files. */
void upmc_unique_name(char name[UPMC_UNIQUE_NAME_SIZE])
{
	const char *program = program_invocation_short_name;
	char rank[32] = "";

	if (upmc_rank() >= 0)
		snprintf(rank, sizeof(rank), "-rank%ld", upmc_rank());
	snprintf(name, UPMC_UNIQUE_NAME_SIZE, "%.64s%.16s-%d-%016" PRIx64 ".json",
		 program + strspn(program, "."), rank, getpid(), unique_number());
}

char *upmc_join_path(const char *directory, const char *name)
{
	size_t length = strlen(directory);
	bool has_slash = length && directory[length - 1] == '/';
	char *path;

	if (asprintf(&path, "%s%s%s", directory, has_slash ? "" : "/", name) < 0)
		return NULL;
	return path;
}

char *upmc_tag_path(const char *path, const char *tag, const char *ending)
{
	static const char json[] = ".json";
	size_t stem = strlen(path);
	char *tagged;

	if (stem > strlen(json) && !strcmp(path + stem - strlen(json), json)) {
		stem -= strlen(json);
		ending = json;
	}
	if (asprintf(&tagged, "%.*s%s%s", (int)stem, path, tag, ending) < 0)
		return NULL;
	return tagged;
}

/* Gives the path of @name in the directory of @path, or NULL without memory. */
static char *beside(const char *path, const char *name)
{
	const char *slash = strrchr(path, '/');
	char *joined;

	if (!slash || name[0] == '/')
		return strdup(name);
	if (asprintf(&joined, "%.*s%s", (int)(slash + 1 - path), path, name) < 0)
		return NULL;
	return joined;
}

/* The links of /proc/PID/fd, to which /dev/stderr and /dev/fd lead, stand for open files. */
static bool is_in_proc(const char *path)
{
	char *directory = beside(path, ".");
	struct statfs status;
	int ret;

	if (!directory)
		return false;
	ret = statfs(directory, &status);
	free(directory);
	return ret == 0 && status.f_type == PROC_SUPER_MAGIC;
}

/* Gives where symbolic links lead, whether or not that exists, or NULL with errno set. */
static char *follow_links(const char *given)
{
	char *target = malloc(PATH_MAX), *path;

	if (!target)
		return NULL;
	path = strdup(given);
	for (int nr = 0; path; nr++) {
		char *next = NULL;
		ssize_t length;

		if (is_in_proc(path))
			break;
		length = readlink(path, target, PATH_MAX - 1);
		if (length < 0)
			break;
		target[length] = '\0';
		if (nr < MAX_LINKS)
			next = beside(path, target);
		else
			errno = ELOOP;
		free(path);
		path = next;
	}
	free(target);
	return path;
}

static bool is_standard_output(const struct stat *status)
{
	struct stat standard;

	if (fstat(STDOUT_FILENO, &standard))
		return false;
	return standard.st_dev == status->st_dev && standard.st_ino == status->st_ino;
}

enum upmc_output_kind upmc_output_kind(const char *path)
{
	struct stat status;
	bool is_stream;
	char *target;

	if (!strcmp(path, "-"))
		return UPMC_OUTPUT_STDOUT;
	if (stat(path, &status))
		return UPMC_OUTPUT_FILE;
	if (is_standard_output(&status))
		return UPMC_OUTPUT_STDOUT;
	if (!S_ISREG(status.st_mode))
		return UPMC_OUTPUT_STREAM;
	target = follow_links(path);
	is_stream = !target || is_in_proc(target);
	free(target);
	return is_stream ? UPMC_OUTPUT_STREAM : UPMC_OUTPUT_FILE;
}

static int fill_and_flush(FILE *file, const struct upmc_content *content)
{
	int err = content->fill(file, content->arg);

	if (err)
		return err;
	if (fflush(file))
		return -errno;
	return 0;
}

static int fill_descriptor(int fd, const struct upmc_content *content)
{
	struct upmc_own_stream own;
	FILE *file = upmc_own_stream_open(&own, fd);
	int err;

	if (!file)
		return -errno;
	/* Jansson writes a few bytes at a time, and each write would take the lock anew. */
	flockfile(file);
	err = fill_and_flush(file, content);
	funlockfile(file);
	fclose(file);
	if (err || content->no_sync)
		return err;
	/* Pipes and terminals answer fsync() with EINVAL. */
	if (fsync(fd) && errno != EINVAL)
		return -errno;
	return 0;
}

static int fill_and_close(int fd, const struct upmc_content *content)
{
	int err = fill_descriptor(fd, content);

	if (close(fd) && !err)
		return -errno;
	return err;
}

static int write_beside(const char *path, const char *temporary, const struct upmc_content *content)
{
	int fd = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	struct stat old;
	int err;

	if (fd < 0)
		return -errno;
	if (!stat(path, &old))
		fchmod(fd, old.st_mode & 0777);
	err = fill_and_close(fd, content);
	if (!err && rename(temporary, path))
		err = -errno;
	if (err)
		unlink(temporary);
	return err;
}

char *upmc_temporary_path(const char *path)
{
	char name[32];

	snprintf(name, sizeof(name), ".upmc-%016" PRIx64, unique_number());
	return beside(path, name);
}

/* A symbolic link stays, and its target is written. */
static int write_file(const char *given, const struct upmc_content *content)
{
	struct upmc_write_shield shield;
	char *path, *temporary = NULL;
	int err;

	upmc_write_shield(&shield);
	path = follow_links(given);
	if (path)
		temporary = upmc_temporary_path(path);
	if (temporary)
		err = write_beside(path, temporary, content);
	else
		err = -errno;
	free(temporary);
	free(path);
	upmc_write_unshield(&shield);
	return err;
}

static int append_to_stream(const char *path, const struct upmc_content *content)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);

	if (fd < 0)
		return -errno;
	return fill_and_close(fd, content);
}

int upmc_write_output(const char *path, const struct upmc_content *content)
{
	int err;

	switch (upmc_output_kind(path)) {
	case UPMC_OUTPUT_STDOUT:
		err = fill_and_flush(stdout, content);
		break;
	case UPMC_OUTPUT_STREAM:
		err = append_to_stream(path, content);
		break;
	default:
		err = write_file(path, content);
	}
	if (err)
		return upmc_fail(err, "cannot write %s: %s", path, strerror(-err));
	return 0;
}
