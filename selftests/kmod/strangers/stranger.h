/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Drives modules/stranger.c. Those that return int give 0 or -errno. */
#ifndef UPMC_TEST_STRANGER_H
#define UPMC_TEST_STRANGER_H

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "machine.h"

#define ALL_CPUS "/sys/module/stranger/parameters/all_cpus"
#define THIS_CPU "/sys/module/stranger/parameters/this_cpu"

#define MAX_MISDEEDS 16

/* Fills @misdeeds, which has room for MAX_MISDEEDS, with their names and a NULL. */
static inline int load_stranger(const char *path, char **misdeeds)
{
	int err = insert_module(path);
	unsigned int nr = 0;
	FILE *file;

	/* A test that was killed has left it loaded. */
	if (err && err != -EEXIST)
		return err;

	file = fopen(ALL_CPUS, "re");
	if (!file)
		return -errno;
	while (nr < MAX_MISDEEDS - 1 && fscanf(file, "%ms", &misdeeds[nr]) == 1)
		nr++;
	misdeeds[nr] = NULL;
	fclose(file);
	return 0;
}

/* Also restarts the NMI watchdog, which may have been a victim too. */
static inline int unload_stranger(void)
{
	long watchdog;

	if (!read_setting(SYSCTL_WATCHDOG, &watchdog) && watchdog) {
		write_setting(SYSCTL_WATCHDOG, 0);
		write_setting(SYSCTL_WATCHDOG, watchdog);
	}
	return remove_module("stranger");
}

/* @where is ALL_CPUS or THIS_CPU. */
static inline int commit(const char *where, const char *misdeed)
{
	int err, fd = open(where, O_WRONLY | O_CLOEXEC);

	if (fd < 0)
		return -errno;
	err = write(fd, misdeed, strlen(misdeed)) < 0 ? -errno : 0;
	close(fd);
	return err;
}

#endif /* UPMC_TEST_STRANGER_H */
