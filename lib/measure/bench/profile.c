// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/error.h"
#include "bench/profile.h"
#include "result/run_token.h"

static FILE *open_in_folder(const struct upmc_profile *profile, const char *name, const char *mode)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", profile->folder, name);
	return fopen(path, mode);
}

static int cannot_profile(const struct upmc_profile *profile)
{
	return upmc_fail(-errno, "cannot take a profile through UPMC_BENCH_PROFILE=%.200s: %m",
			 profile->folder);
}

/* One perf samples all the runners of a command, so they take turns with it. */
static FILE *take_control(const struct upmc_profile *profile)
{
	FILE *control = open_in_folder(profile, "control", "r+e");

	if (control)
		flock(fileno(control), LOCK_EX);
	return control;
}

/* A child that a job has forked shares the lock, so closing alone would not release it. */
static void release_control(FILE *control)
{
	flock(fileno(control), LOCK_UN);
	fclose(control);
}

/* Returns when perf has obeyed. */
static int tell_perf(const struct upmc_profile *profile, FILE *control, const char *command)
{
	FILE *ack = open_in_folder(profile, "ack", "re");
	int err = 0;

	if (!ack)
		return cannot_profile(profile);
	if (dprintf(fileno(control), "%s\n", command) < 0 || fgetc(ack) == EOF)
		err = cannot_profile(profile);
	fclose(ack);
	return err;
}

int upmc_profile_hold(const struct upmc_profile *profile)
{
	FILE *control;
	int err;

	if (!profile->folder)
		return 0;
	control = take_control(profile);
	if (!control)
		return cannot_profile(profile);
	err = tell_perf(profile, control, "disable");
	release_control(control);
	return err;
}

int upmc_profile_start(struct upmc_profile *profile)
{
	static unsigned int nr_marks; /* the lock of the control guards it */

	profile->control = take_control(profile);
	if (!profile->control)
		return cannot_profile(profile);
	prctl(PR_GET_NAME, profile->own_name);
	snprintf(profile->mark, sizeof(profile->mark), "@%x.%x", (unsigned int)getpid() & 0xffffff,
		 nr_marks++ & 0xffffff);
	return tell_perf(profile, profile->control, "enable");
}

static int add_mark(const struct upmc_profile *profile, const char *benchmark, uint64_t calls)
{
	FILE *marks = open_in_folder(profile, "marks", "ae");
	char token[UPMC_RUN_TOKEN_SIZE];

	if (!marks)
		return cannot_profile(profile);
	fprintf(marks, "%s%c%" PRIu64 "%c%s%c%s%c%s%c", profile->mark, 0, calls, 0,
		upmc_run_token(token), 0, program_invocation_short_name, 0, benchmark, 0);
	if (fclose(marks))
		return cannot_profile(profile);
	return 0;
}

int upmc_profile_finish(struct upmc_profile *profile, const char *benchmark, uint64_t calls)
{
	int err = tell_perf(profile, profile->control, "disable");

	if (!err)
		err = add_mark(profile, benchmark, calls);
	upmc_profile_abandon(profile);
	return err;
}

void upmc_profile_abandon(struct upmc_profile *profile)
{
	if (!profile->control)
		return;
	upmc_profile_leave(profile);
	release_control(profile->control);
	profile->control = NULL;
}
