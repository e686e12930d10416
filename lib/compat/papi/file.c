// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Where PAPI's JSON goes: papi_hl_output/rank_NNNNNN.json. No file is ever overwritten. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/write_shield.h"
#include "papi/hl.h"
#include "result/path.h"
#include "result/rank.h"

/* The processes of one job start within about this many seconds of each other. */
#define JOB_START_SECONDS 3
#define NO_RANK (-1L)

static struct timespec start_time;
static pid_t start_pid;
/* Absolute, as the program may change its working directory. NULL without memory. */
static char *directory;

static __attribute__((constructor)) void note_start(void)
{
	clock_gettime(CLOCK_REALTIME, &start_time);
	start_pid = getpid();
}

/* A forked child inherits the variables, but the rank is its parent's. */
static long find_rank(void)
{
	/* PAPI's own variables, in its order. */
	static const char *const variables[] = { "OMPI_COMM_WORLD_RANK", "ALPS_APP_PE", "PMI_RANK",
						 "SLURM_PROCID", NULL };

	if (getpid() != start_pid)
		return NO_RANK;
	return upmc_rank_from(variables);
}

static void rank_path(char *path, long rank)
{
	snprintf(path, PATH_MAX, "%s/rank_%06ld.json", directory, rank);
}

static bool is_from_older_run(const struct stat *status)
{
	double age = difftime(start_time.tv_sec, status->st_mtim.tv_sec) +
		     (double)(start_time.tv_nsec - status->st_mtim.tv_nsec) / 1e9;
	long rank = find_rank();
	char path[PATH_MAX];

	if (age <= 0)
		return false;
	if (rank == NO_RANK || age > JOB_START_SECONDS)
		return true;
	/* A quick rank of this job may have finished already, but not under our number. */
	rank_path(path, rank);
	return !access(path, F_OK);
}

/* Renames the directory after the present time, or after the next second that is still free. */
static void set_aside(void)
{
	for (time_t when = time(NULL);; when++) {
		char path[PATH_MAX], suffix[32];
		struct tm tm;

		strftime(suffix, sizeof(suffix), "-%Y%m%d-%H%M%S", localtime_r(&when, &tm));
		snprintf(path, sizeof(path), "%s%s", directory, suffix);
		if (rename(directory, path) == 0)
			return;
		if (errno != ENOTEMPTY && errno != EEXIST)
			break;
	}
	/* With ENOENT, another rank was quicker. */
	if (errno != ENOENT)
		upmc_papi_warn(directory, "has older results, and cannot be renamed: %s",
			       strerror(errno));
}

/* Gives the path of the directory within @base, which may be ""; or NULL without memory. */
static char *directory_in(const char *base)
{
	char *cwd = NULL, *path;
	int length;

	if (*base != '/')
		cwd = getcwd(NULL, 0);
	if (!*base)
		length = asprintf(&path, "%s/papi_hl_output", cwd ?: ".");
	else if (cwd)
		length = asprintf(&path, "%s/%s/papi_hl_output", cwd, base);
	else
		length = asprintf(&path, "%s/papi_hl_output", base);
	free(cwd);
	return length < 0 ? NULL : path;
}

void upmc_papi_choose_directory(void)
{
	struct stat status;

	directory = directory_in(secure_getenv("PAPI_OUTPUT_DIRECTORY") ?: "");
	if (!directory || stat(directory, &status))
		return;
	if (S_ISDIR(status.st_mode) && is_from_older_run(&status))
		set_aside();
}

/* Takes the rank's file if it is free, and else the next unused number. */
static FILE *create_file(char *path)
{
	long rank = find_rank();
	FILE *file;

	if (rank == NO_RANK)
		rank = getpid() % 1000000;
	do {
		rank_path(path, rank++);
		file = fopen(path, "wxe");
	} while (!file && errno == EEXIST);
	return file;
}

/* A file that fails is removed, since half of one would break the reading of the whole directory. */
static int write_file(struct papi_thread *const *threads, size_t nr)
{
	char path[PATH_MAX];
	FILE *file;
	int err;

	if (!directory)
		return -ENOMEM;
	err = upmc_make_directories(directory);
	if (err)
		return err;
	file = create_file(path);
	if (!file)
		return -errno;
	upmc_papi_put_json(file, threads, nr);
	if (ferror(file))
		err = -errno;
	if (fclose(file))
		err = -errno;
	if (err)
		unlink(path);
	else
		upmc_papi_info("wrote %s", path);
	return err;
}

void upmc_papi_write_file(struct papi_thread *const *threads, size_t nr)
{
	struct timespec times[2] = { { .tv_nsec = UTIME_OMIT } };
	struct upmc_write_shield shield;
	int err;

	upmc_write_shield(&shield);
	err = write_file(threads, nr);
	if (err)
		upmc_papi_warn(directory, "did not take the results: %s", strerror(-err));
	upmc_write_unshield(&shield);
	if (err)
		return;
	/* The file system's own stamp lags by up to a tick, and could pass for an older run's. */
	clock_gettime(CLOCK_REALTIME, &times[1]);
	utimensat(AT_FDCWD, directory, times, 0);
}
