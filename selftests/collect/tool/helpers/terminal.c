// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* terminal TEXT COMMAND...: runs a command on a terminal, and types Ctrl-C once it shows TEXT. */
#include <pty.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "machine.h"

int main(int argc, char **argv)
{
	static char screen[1 << 16];
	bool typed = false;
	size_t size = 0;
	ssize_t got;
	int terminal;
	pid_t pid = argc > 2 ? forkpty(&terminal, NULL, NULL, NULL) : -1;

	if (pid < 0)
		return 126;
	if (!pid) {
		execvp(argv[2], argv + 2);
		return 127;
	}
	while ((got = read(terminal, screen + size, sizeof(screen) - 1 - size)) > 0) {
		size += got;
		if (!typed && strstr(screen, argv[1]))
			typed = write(terminal, "\003", 1) == 1;
	}
	fputs(screen, stdout);
	return reap(pid);
}
