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

	return getpid() == start_pid ? upmc_rank_from(variables) : NO_RANK;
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

static void set_aside(void)
{
	char path[PATH_MAX], suffix[32];
	time_t when = time(NULL);
	struct tm tm;
	int err;

	do {
		strftime(suffix, sizeof(suffix), "-%Y%m%d-%H%M%S", localtime_r(&when, &tm));
		snprintf(path, sizeof(path), "%s%s", directory, suffix);
		err = rename(directory, path) ? errno : 0;
		when++;
	} while (err == ENOTEMPTY || err == EEXIST);

	/* With ENOENT, another rank was quicker. */
	if (err && err != ENOENT)
		upmc_papi_warn(directory, "has older results, and cannot be renamed: %s",
			       strerror(err));
}

void upmc_papi_choose_directory(void)
{
	const char *base = secure_getenv("PAPI_OUTPUT_DIRECTORY") ?: "";
	char *cwd = *base == '/' ? NULL : getcwd(NULL, 0);
	const char *here = *base ? "" : ".";
	struct stat status;

	if (asprintf(&directory, "%s%s%s/papi_hl_output", cwd ?: here, cwd && *base ? "/" : "",
		     base) < 0)
		directory = NULL;
	free(cwd);
	if (directory && !stat(directory, &status) && S_ISDIR(status.st_mode) &&
	    is_from_older_run(&status))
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

/* Returns 0 or an errno. Half a file would break the reading of the whole directory. */
static int write_file(struct papi_thread *const *threads, size_t nr)
{
	char path[PATH_MAX];
	FILE *file = create_file(path);
	int err;

	if (!file)
		return errno;
	upmc_papi_put_json(file, threads, nr);
	err = ferror(file) ? errno : 0;
	if (fclose(file))
		err = errno;
	if (err)
		unlink(path);
	else
		upmc_papi_info("wrote %s", path);
	return err;
}

void upmc_papi_write_file(struct papi_thread *const *threads, size_t nr)
{
	struct timespec times[2] = { { .tv_nsec = UTIME_OMIT } };
	int err = directory ? -upmc_make_directories(directory) ?: write_file(threads, nr) : ENOMEM;

	if (err) {
		upmc_papi_warn(directory, "did not take the results: %s", strerror(err));
		return;
	}
	/* The file system's own stamp lags by up to a tick, and could pass for an older run's. */
	clock_gettime(CLOCK_REALTIME, &times[1]);
	utimensat(AT_FDCWD, directory, times, 0);
}
