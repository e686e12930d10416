// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util.h"

uint64_t clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (uint64_t)now.tv_sec * NSEC_PER_SEC + (uint64_t)now.tv_nsec;
}

const char *environment(const char *variable)
{
	const char *value = secure_getenv(variable);

	return value && *value ? value : NULL;
}

bool read_line(char *line, size_t size, const char *path)
{
	FILE *file = fopen(path, "re");
	bool found;

	if (!file)
		return false;
	found = fgets(line, (int)size, file);
	fclose(file);
	if (found)
		*strchrnul(line, '\n') = '\0';
	return found;
}

bool has_ended(pid_t pid)
{
	siginfo_t info = { 0 };

	return waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) || info.si_pid;
}

void die_with(pid_t parent)
{
	pid_t present;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	/* This is 0 if the parent is outside the child's PID namespace. */
	present = getppid();
	if (present && present != parent)
		kill(getpid(), SIGKILL);
}

char *text_vprintf(const char *format, va_list args)
{
	char *text;

	if (vasprintf(&text, format, args) < 0)
		out_of_memory();
	return text;
}

char *text_printf(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = text_vprintf(format, args);
	va_end(args);
	return text;
}

char *join_path(const char *folder, const char *name)
{
	const char *slash = strrchr(folder, '/');

	if (slash && !slash[1])
		return text_printf("%s%s", folder, name);
	return text_printf("%s/%s", folder, name);
}

/* The capacity is always a power of two, so the array is full when @nr is one, or 0. */
void *grow(void *array, size_t nr, size_t size)
{
	if (nr & (nr - 1))
		return array;
	return must(reallocarray(array, nr ? 2 * nr : 1, size));
}

size_t length_to_cut_at(const char *text, size_t most)
{
	while (most && (text[most] & 0xc0) == 0x80)
		most--;
	return most;
}

mode_t make_files_private(void)
{
	mode_t earlier = umask(0);

	umask(earlier | S_IRWXG | S_IRWXO);
	return earlier;
}
