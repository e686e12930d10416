// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "asm/child.h"
#include "util.h"

#define NAP_US 50000

/* If the tool was started without a standard stream, a new file would take that one's number. */
static int above_the_streams(int fd, const char *what)
{
	int moved = -1;

	if (fd >= 0)
		moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	if (moved < 0)
		exit(fail("cannot open %s: %m", what));
	close(fd);
	return moved;
}

int open_nameless(void)
{
	return above_the_streams(memfd_create("upmc-asm", MFD_CLOEXEC), "a file in memory");
}

char *describe_signal(int number)
{
	static const char *const names[] = {
		[SIGILL] = "SIGILL", [SIGTRAP] = "SIGTRAP", [SIGBUS] = "SIGBUS",
		[SIGFPE] = "SIGFPE", [SIGSEGV] = "SIGSEGV", [SIGSYS] = "SIGSYS",
	};

	if ((size_t)number < ARRAY_SIZE(names) && names[number])
		return text_printf("%s (%s)", names[number], strsignal(number));
	return text_printf("signal %d (%s)", number, strsignal(number));
}

static void redirect(int stream, int fd)
{
	if (fd < 0)
		fd = above_the_streams(open("/dev/null", O_RDWR | O_CLOEXEC), "/dev/null");
	dup2(fd, stream);
}

static __attribute__((noreturn)) void become(const struct child *child, pid_t parent)
{
	sigset_t none;

	die_with(parent);
	/* With a process group of its own, whatever it starts can be ended with it. */
	setpgid(0, 0);
	/* The first does not survive an exec, and the second does not stop a dump into a pipe. */
	prctl(PR_SET_DUMPABLE, 0);
	setrlimit(RLIMIT_CORE, &(const struct rlimit){ 0 });
	/* Its group is not the terminal's, and it must be able to print an error even so. */
	signal(SIGTTOU, SIG_IGN);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	redirect(STDIN_FILENO, child->input);
	redirect(STDOUT_FILENO, child->output);
	_exit(child->run(child->arg));
}

/* This counts naps and reads no clock, since the time for which the tool was stopped is no delay. */
static bool ends_in_time(const struct child *child, pid_t pid, const sigset_t *sigchld)
{
	const struct timespec nap = { .tv_nsec = NAP_US * 1000L };
	uint64_t waited_us = 0;
	uint32_t seen = 0;

	while (!has_ended(pid)) {
		if (waited_us >= child->timeout_us)
			return false;
		if (sigtimedwait(sigchld, NULL, &nap) < 0)
			waited_us += NAP_US;
		if (!child->progress)
			continue;
		if (seen % 2 == 0 || seen != *child->progress)
			waited_us = 0;
		seen = *child->progress;
	}
	return true;
}

struct child_end supervise(const struct child *child)
{
	struct child_end end = { 0 };
	pid_t parent = getpid(), pid;
	sigset_t sigchld, old_mask;
	int status = 0;

	/* If the tool's own parent ignored this signal, the child's status would be thrown away. */
	signal(SIGCHLD, SIG_DFL);
	sigemptyset(&sigchld);
	sigaddset(&sigchld, SIGCHLD);
	sigprocmask(SIG_BLOCK, &sigchld, &old_mask);
	pid = fork();
	if (pid < 0)
		exit(fail("cannot start a process: %m"));
	if (!pid)
		become(child, parent);

	end.timed_out = !ends_in_time(child, pid, &sigchld);
	/* It has not been reaped, so no other process can have the number of its group. */
	kill(pid, SIGKILL);
	kill(-pid, SIGKILL);
	waitpid(pid, &status, 0);
	sigprocmask(SIG_SETMASK, &old_mask, NULL);
	if (WIFSIGNALED(status))
		end.signal = WTERMSIG(status);
	else
		end.status = WEXITSTATUS(status);
	return end;
}
