// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util.h"
#include "run/child.h"

#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127
#define EXIT_SIGNALLED 128

/* What the tool was started with, and so what the command gets. */
static sigset_t first_mask;
static struct sigaction first_sigchld;

/*
 * The first call blocks these signals for good, so that wait_for_child() can take them. Job control
 * still stops the tool.
 */
static const sigset_t *held_signals(void)
{
	static const int passed_on[] = { SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
					 SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH };
	static sigset_t held;

	if (sigismember(&held, SIGCHLD))
		return &held;
	for (size_t i = 0; i < ARRAY_SIZE(passed_on); i++)
		sigaddset(&held, passed_on[i]);
	for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
		sigaddset(&held, number);
	sigprocmask(SIG_BLOCK, &held, &first_mask);
	sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = SIG_DFL }, &first_sigchld);
	return &held;
}

static void silence(void)
{
	int null = open("/dev/null", O_RDWR | O_CLOEXEC);

	if (null < 0)
		return;
	dup2(null, STDIN_FILENO);
	dup2(null, STDOUT_FILENO);
}

/* The errno of a failure goes through the pipe @report, which a successful exec closes. */
static __attribute__((noreturn)) void become(char *const *argv, bool quiet, int report)
{
	if (quiet)
		silence();
	sigaction(SIGCHLD, &first_sigchld, NULL);
	sigprocmask(SIG_SETMASK, &first_mask, NULL);
	execvp(argv[0], argv);
	if (write(report, &errno, sizeof(errno)) < 0)
		_exit(EXIT_FAILURE);
	_exit(EXIT_SUCCESS);
}

/* The terminal's signals reach the command by themselves. Those that a process sent are passed on. */
static void wait_for_child(pid_t pid, struct ending *ending)
{
	siginfo_t info;
	int status = 0;

	while (!has_ended(pid)) {
		if (sigwaitinfo(held_signals(), &info) < 0 || info.si_signo == SIGCHLD)
			continue;
		if (info.si_code != SI_KERNEL && info.si_pid != pid)
			kill(pid, info.si_signo);
		if (info.si_signo == SIGINT || info.si_signo == SIGTERM || info.si_signo == SIGQUIT)
			ending->interrupted = true;
	}
	/* Its affinity goes when it is reaped. */
	sched_getaffinity(pid, sizeof(ending->cpus), &ending->cpus);
	waitpid(pid, &status, 0);
	if (WIFSIGNALED(status)) {
		ending->signal = WTERMSIG(status);
		ending->status = EXIT_SIGNALLED + ending->signal;
	} else {
		ending->status = WEXITSTATUS(status);
	}
}

struct ending run_child(char *const *argv, bool quiet)
{
	struct ending ending = { 0 };
	int report[2], error = 0;
	uint64_t start;
	pid_t pid;

	held_signals();
	if (pipe2(report, O_CLOEXEC)) {
		print_error("cannot make a pipe: %m");
		return (struct ending){ .status = EXIT_CANNOT_RUN };
	}
	start = clock_ns(CLOCK_MONOTONIC);
	pid = fork();
	if (!pid)
		become(argv, quiet, report[1]);
	if (pid < 0)
		error = errno;
	close(report[1]);
	if (pid > 0)
		wait_for_child(pid, &ending);
	ending.elapsed_ns = clock_ns(CLOCK_MONOTONIC) - start;
	if (read(report[0], &error, sizeof(error)) <= 0)
		ending.ran = pid > 0;
	close(report[0]);
	if (!ending.ran) {
		print_error("cannot run %s: %s", argv[0], strerror(error));
		ending.status = error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
	}
	return ending;
}

bool ends_the_runs(const struct ending *ending)
{
	return !ending->ran || ending->signal || ending->interrupted;
}

int end_likewise(const struct ending *ending)
{
	sigset_t one;

	if (!ending->signal)
		return ending->status;
	/* The command's core dump is the one that is wanted. */
	prctl(PR_SET_DUMPABLE, 0);
	signal(ending->signal, SIG_DFL);
	sigemptyset(&one);
	sigaddset(&one, ending->signal);
	raise(ending->signal);
	sigprocmask(SIG_UNBLOCK, &one, NULL);
	return ending->status;
}
