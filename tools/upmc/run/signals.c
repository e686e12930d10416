// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <signal.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/time.h>
#include <unistd.h>

#include "run/ending.h"
#include "run/options.h"
#include "run/signals.h"
#include "util.h"

#define USEC_PER_SEC 1000000

/* What the tool was started with, and so what the command gets. */
static sigset_t first_mask;
static struct sigaction first_sigchld;
static struct itimerval first_timers[ITIMER_PROF + 1];
static uint64_t start_ns;

static sigset_t ending_signals;
static int first_ending_signal;
static int waiting = -1;

static bool is_among(int number, const int *numbers)
{
	for (; *numbers; numbers++)
		if (*numbers == number)
			return true;
	return false;
}

/* Otherwise the tool stands for its command, which may well have a use for SIGUSR1 or SIGALRM. */
static bool asks_to_end(int number)
{
	static const int requests[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, 0 };
	static const int harmless[] = { SIGCHLD, SIGCONT, SIGTSTP,  SIGTTIN,
					SIGTTOU, SIGURG,  SIGWINCH, 0 };
	struct sigaction action;

	if (sigaction(number, NULL, &action))
		return false;
	if (action.sa_handler == SIG_IGN || sigismember(&first_mask, number))
		return false;
	if (run_options.quiet)
		return !is_among(number, harmless);
	return is_among(number, requests);
}

int hold_signals(void)
{
	static const int faults[] = { SIGSEGV, SIGBUS, SIGILL, SIGFPE };
	sigset_t held;

	sigfillset(&held);
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++)
		sigdelset(&held, faults[i]);
	waiting = signalfd(-1, &held, SFD_NONBLOCK | SFD_CLOEXEC);
	if (waiting < 0)
		return fail("cannot catch signals: %m");
	sigprocmask(SIG_BLOCK, &held, &first_mask);
	sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = SIG_DFL }, &first_sigchld);
	for (int number = 1; number < NSIG; number++)
		if (asks_to_end(number))
			sigaddset(&ending_signals, number);

	/* Timers outlive an exec but not a fork, so the command must be handed them. */
	if (run_options.quiet)
		return 0;
	start_ns = clock_ns(CLOCK_MONOTONIC);
	for (size_t i = 0; i < ARRAY_SIZE(first_timers); i++)
		setitimer(i, &(struct itimerval){ 0 }, &first_timers[i]);
	return 0;
}

void let_signals_end(bool let)
{
	if (let)
		sigprocmask(SIG_UNBLOCK, &ending_signals, NULL);
	else
		sigprocmask(SIG_BLOCK, &ending_signals, NULL);
}

int signals_fd(void)
{
	return waiting;
}

static void note(int number)
{
	if (!first_ending_signal && sigismember(&ending_signals, number))
		first_ending_signal = number;
}

int take_signal(pid_t keeper)
{
	struct signalfd_siginfo info;

	while (read(waiting, &info, sizeof(info)) == sizeof(info)) {
		int number = (int)info.ssi_signo;

		if (number == SIGCHLD || (pid_t)info.ssi_pid == keeper)
			continue;
		note(number);
		/* The tool's own writes cause SIGPIPE and SIGXFSZ. */
		if ((pid_t)info.ssi_pid != getpid())
			return number;
	}
	return 0;
}

int asked_to_end(void)
{
	sigset_t pending;

	sigpending(&pending);
	for (int number = 1; number < NSIG; number++)
		if (sigismember(&pending, number) == 1)
			note(number);
	return first_ending_signal;
}

static sigset_t only(int number)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, number);
	return set;
}

bool take_this_signal(int number)
{
	sigset_t one = only(number);

	return sigtimedwait(&one, NULL, &(struct timespec){ 0 }) == number;
}

/* A SIGCONT discards a stop signal that waits, so none can slip in after the test of *@wanted. */
void stop_with(int number, const volatile bool *wanted)
{
	sigset_t one = only(number);

	raise(number);
	if (*wanted) {
		sigprocmask(SIG_UNBLOCK, &one, NULL);
		sigprocmask(SIG_BLOCK, &one, NULL);
	} else {
		take_this_signal(number);
	}
}

/* An alarm is a deadline for all the runs together. */
static struct timeval time_left(struct timeval first)
{
	int64_t passed_us = (int64_t)((clock_ns(CLOCK_MONOTONIC) - start_ns) / 1000);
	int64_t left_us = MAX((int64_t)first.tv_sec * USEC_PER_SEC + first.tv_usec - passed_us, 1);

	return (struct timeval){ left_us / USEC_PER_SEC, left_us % USEC_PER_SEC };
}

void restore_signals(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(first_timers); i++) {
		struct itimerval timer = first_timers[i];

		if (!timerisset(&timer.it_value))
			continue;
		if (i == ITIMER_REAL)
			timer.it_value = time_left(timer.it_value);
		setitimer(i, &timer, NULL);
	}
	sigaction(SIGCHLD, &first_sigchld, NULL);
	sigprocmask(SIG_SETMASK, &first_mask, NULL);
}

void die_of(int number)
{
	sigset_t one = only(number);

	fflush(stdout);
	/* The command's core dump is the one that is wanted. */
	prctl(PR_SET_DUMPABLE, 0);
	signal(number, SIG_DFL);
	raise(number);
	sigprocmask(SIG_UNBLOCK, &one, NULL);
	/* The first process of a container cannot kill itself. */
	exit(EXIT_SIGNALLED + number);
}
