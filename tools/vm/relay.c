// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * upmc-relay [-t] COMMAND...: runs a command in a guest, and frames its output and standard error for
 * the console, as protocol.sh describes. With -t its output is a terminal. It ends when the command
 * does, whatever that leaves running, and with its exit status. A line on the console kills the
 * command: that is how the host says that the time is up.
 */
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/macros.h"

#define EXIT_RELAY 125
/* More than a pipe holds, so that a process that is left behind cannot keep this going. */
#define LAST_READS 1024

/* What the relay waits for. The command's two streams come first. */
enum {
	CHILD_ENDED = 2,
	TIME_IS_UP,
	NR_WAITS
};

/* Returns whether there may be more. */
static bool frame(struct pollfd *stream, const char *name)
{
	unsigned char bytes[4096];
	ssize_t size = stream->fd < 0 ? 0 : read(stream->fd, bytes, sizeof(bytes));

	if (size <= 0 && stream->revents)
		stream->fd = -1;
	for (ssize_t i = 0; i < size; i++) {
		if (!i || bytes[i - 1] == '\n')
			printf("@@upmc %s ", name);
		if (bytes[i] == '\n')
			fputs("\\n", stdout);
		else if (bytes[i] < ' ' || bytes[i] > '~' || bytes[i] == '\\' || bytes[i] == '@')
			printf("\\x%02x", bytes[i]);
		else
			putchar(bytes[i]);
		if (bytes[i] == '\n' || i == size - 1)
			putchar('\n');
	}
	fflush(stdout);
	return size > 0;
}

static bool open_terminal(int ends[2])
{
	struct termios raw = { 0 };

	cfmakeraw(&raw);
	return !openpty(&ends[0], &ends[1], NULL, &raw, NULL) &&
	       !fcntl(ends[0], F_SETFD, FD_CLOEXEC) && !fcntl(ends[1], F_SETFD, FD_CLOEXEC);
}

/* As a shell would, this names a fatal signal, and gives the exit status that stands for it. */
static int tell_ending(int status, bool killed_here)
{
	if (WIFEXITED(status))
		return WEXITSTATUS(status);
	if (!killed_here)
		printf("@@upmc stderr The program died of SIG%s (%s).\\n\n",
		       sigabbrev_np(WTERMSIG(status)) ?: "RT", strsignal(WTERMSIG(status)));
	return 128 + WTERMSIG(status);
}

int main(int argc, char **argv)
{
	static const char *const names[] = { "stdout", "stderr" };
	bool terminal = argc > 1 && !strcmp(argv[1], "-t");
	struct pollfd waits[NR_WAITS];
	bool killed_here = false;
	int ends[ARRAY_SIZE(names)][2], status;
	sigset_t child_ended;
	pid_t child;

	sigemptyset(&child_ended);
	sigaddset(&child_ended, SIGCHLD);
	sigprocmask(SIG_BLOCK, &child_ended, NULL);
	if ((terminal ? !open_terminal(ends[0]) : pipe2(ends[0], O_CLOEXEC)) ||
	    pipe2(ends[1], O_CLOEXEC))
		err(EXIT_RELAY, "cannot make the command's streams");
	child = fork();
	if (!child) {
		sigprocmask(SIG_UNBLOCK, &child_ended, NULL);
		dup2(ends[0][1], STDOUT_FILENO);
		dup2(ends[1][1], STDERR_FILENO);
		execvp(argv[1 + terminal], argv + 1 + terminal);
	}
	if (child <= 0)
		err(EXIT_RELAY, "cannot start the command");

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		close(ends[i][1]);
		fcntl(ends[i][0], F_SETFL, O_NONBLOCK);
		waits[i] = (struct pollfd){ .fd = ends[i][0], .events = POLLIN };
	}
	waits[CHILD_ENDED] =
		(struct pollfd){ .fd = signalfd(-1, &child_ended, 0), .events = POLLIN };
	waits[TIME_IS_UP] = (struct pollfd){ .fd = open("/dev/console", O_RDONLY | O_NOCTTY),
					     .events = POLLIN };
	while (!waitpid(child, &status, WNOHANG)) {
		struct signalfd_siginfo unused;

		poll(waits, ARRAY_SIZE(waits), -1);
		for (size_t i = 0; i < ARRAY_SIZE(names); i++)
			frame(&waits[i], names[i]);
		if (waits[CHILD_ENDED].revents &&
		    read(waits[CHILD_ENDED].fd, &unused, sizeof(unused)) < 0)
			err(EXIT_RELAY, "cannot wait for the command");
		if (waits[TIME_IS_UP].revents) {
			waits[TIME_IS_UP].fd = -1;
			kill(child, SIGKILL);
			killed_here = true;
		}
	}
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		for (int left = LAST_READS; left && frame(&waits[i], names[i]);)
			left--;
	return tell_ending(status, killed_here);
}
