// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "region/whereabouts.h"

/* A kernel that was built without CONFIG_SCHED_DEBUG may lack this file. */
static int64_t count_migrations(pid_t tid)
{
	char text[512];
	const char *line;
	ssize_t length;
	int fd;

	snprintf(text, sizeof(text), "/proc/self/task/%d/sched", tid);
	fd = open(text, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return -1;
	length = read(fd, text, sizeof(text) - 1);
	close(fd);
	if (length < 0)
		return -1;
	text[length] = '\0';
	line = strstr(text, "se.nr_migrations");
	if (!line || !strchr(line, ':'))
		return -1;
	return strtoll(strchr(line, ':') + 1, NULL, 10);
}

void upmc_whereabouts_start(struct upmc_whereabouts *start, pid_t tid)
{
	/* The count comes first, so that it shows any move from the CPU that is noted here. */
	*start = (struct upmc_whereabouts){ .migrations = count_migrations(tid) };
	start->cpu = sched_getcpu();
	upmc_place_add_affinity(&start->allowed, 0);
}

void upmc_whereabouts_since(struct upmc_place *place, const struct upmc_whereabouts *start,
			    pid_t tid)
{
	int64_t migrations = count_migrations(tid);
	bool counted = migrations >= 0 && start->migrations >= 0;
	struct upmc_place allowed = start->allowed;

	upmc_place_add_cpu(place, start->cpu);
	if (counted && migrations == start->migrations)
		return;
	upmc_place_add_affinity(&allowed, tid);
	/* A thread that moved, though it is pinned as it was at the start, has been elsewhere. */
	if (counted && CPU_COUNT(&allowed.possible) == 1)
		upmc_place_add_all(&allowed);
	upmc_place_merge(place, &allowed);
}
