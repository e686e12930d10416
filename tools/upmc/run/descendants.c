// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "run/descendants.h"
#include "util.h"

/* Gives 0 for a process that has gone, or that has no parent. */
static pid_t parent_of(pid_t pid)
{
	char path[32], text[256] = "";
	const char *name_end;
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%d/stat", pid);
	file = fopen(path, "re");
	if (!file)
		return 0;
	/* The name may hold any character, even a newline. */
	text[fread(text, 1, sizeof(text) - 1, file)] = '\0';
	fclose(file);
	name_end = strrchr(text, ')');
	if (!name_end)
		return 0;
	return (pid_t)strtol(name_end + strlen(") S "), NULL, 10);
}

static bool is_descendant(pid_t pid)
{
	while (pid > 1) {
		pid = parent_of(pid);
		if (pid == getpid())
			return true;
	}
	return false;
}

/* The numbers in the /proc of another namespace would be those of strangers here. */
static bool proc_is_ours(void)
{
	char self[16] = "";

	if (readlink("/proc/self", self, sizeof(self) - 1) < 0)
		return false;
	return strtol(self, NULL, 10) == getpid();
}

void signal_descendants(int number, pid_t spared, pid_t spared_group)
{
	DIR *folder;

	if (!proc_is_ours())
		return;
	folder = opendir("/proc");
	if (!folder)
		return;
	for (struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
		pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);

		if (pid == spared || !is_descendant(pid))
			continue;
		if (!spared_group || getpgid(pid) != spared_group)
			kill(pid, number);
	}
	closedir(folder);
}
