// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "run/descendants.h"
#include "run/keeper.h"
#include "run/signals.h"
#include "util.h"

#define TITLE "(keeper)"

/* Children that end this soon after the command are part of it, and not left behind. */
#define LINGER_NS (NSEC_PER_SEC / 10)
/* When all of a command must end, it has this long to clean up before it is killed. */
#define GRACE_NS (2 * NSEC_PER_SEC)
#define TICK_MS 10

struct keeper {
	struct keeping *shared;
	struct ending *ending;
	int socket, children;
	pid_t tool, command; /* @command is 0 once it has been reaped */
	bool awaits_pause;
	uint64_t end_ns; /* when the command ended, and then each of its orphans */
	uint64_t command_end_ns;
	uint64_t kill_ns; /* when its grace runs out; or 0 unless all of it must end */
};

void send_note(int socket, int kind, int number)
{
	struct note note = { kind, number };

	send(socket, &note, sizeof(note), MSG_NOSIGNAL);
}

/* If "pkill upmc" found the keeper too, it would seem that the command had the signal already. */
static void change_title(void)
{
	char *title = program_invocation_name;
	uintptr_t end = getauxval(AT_EXECFN);

	prctl(PR_SET_NAME, TITLE);
	/* The arguments and the environment lie just below the name of the file. */
	if (end > (uintptr_t)title + sizeof(TITLE))
		strncpy(title, TITLE, end - (uintptr_t)title);
}

static void pass_on(struct keeper *keeper, int number, bool to_all)
{
	pid_t reached = 0;

	if (take_this_signal(number))
		reached = getpgrp();
	if (number == SIGCONT && keeper->shared->stopped)
		reached = 0;
	if (keeper->command && (!reached || getpgid(keeper->command) != reached))
		kill(keeper->command, number);
	if (to_all)
		signal_descendants(number, keeper->command, reached);
}

static void take_note(struct keeper *keeper)
{
	struct note note;

	if (recv(keeper->socket, &note, sizeof(note), 0) != sizeof(note))
		_exit(EXIT_FAILURE);
	if (note.kind == NOTE_GO) {
		if (!keeper->command)
			return;
		keeper->shared->start.ns = clock_ns(CLOCK_MONOTONIC);
		kill(keeper->command, SIGCONT);
		return;
	}
	if (note.kind == NOTE_END && !keeper->kill_ns)
		keeper->kill_ns = clock_ns(CLOCK_MONOTONIC) + GRACE_NS;
	pass_on(keeper, note.number, note.kind == NOTE_END);
}

/* The tool stops and goes on with the command, since its own parent watches only the tool. */
static void follow_stop(struct keeper *keeper, int number)
{
	if (keeper->awaits_pause && number == SIGSTOP) {
		keeper->awaits_pause = false;
		send_note(keeper->socket, NOTE_PAUSED, 0);
		return;
	}
	keeper->ending->was_stopped = true;
	keeper->shared->stopped = true;
	if (number == SIGSTOP)
		kill(keeper->tool, SIGSTOP);
	else
		send_note(keeper->socket, NOTE_STOPPED, number);
}

static void wake_tool(struct keeper *keeper)
{
	if (!keeper->shared->stopped)
		return;
	keeper->shared->stopped = false;
	kill(keeper->tool, SIGCONT);
}

/* These facts go when it is reaped. */
static void inspect_remains(pid_t pid, struct ending *ending)
{
	char path[32], line[96], *rest;

	sched_getaffinity(pid, sizeof(ending->cpus), &ending->cpus);
	snprintf(path, sizeof(path), "/proc/%d/schedstat", pid);
	if (!read_line(line, sizeof(line), path))
		return;
	ending->first_cpu_ns = strtoull(line, &rest, 10);
	ending->first_wait_ns = strtoull(rest, NULL, 10);
}

static uint64_t growth(uint64_t before, uint64_t after)
{
	if (after < before)
		return 0;
	return after - before;
}

/* Adds the kernel's account of @pid, less what it had used @before. */
static void reap(pid_t pid, const struct rusage *before, struct ending *ending)
{
	struct rusage after = { 0 };

	wait4(pid, NULL, __WALL, &after);
	ending->cpu_ns += growth(usage_cpu_ns(before), usage_cpu_ns(&after));
	ending->user_ns += growth(timeval_ns(before->ru_utime), timeval_ns(after.ru_utime));
	ending->system_ns += growth(timeval_ns(before->ru_stime), timeval_ns(after.ru_stime));
	ending->kernel_ns += timeval_ns(after.ru_stime);
	ending->faults +=
		growth(before->ru_minflt + before->ru_majflt, after.ru_minflt + after.ru_majflt);
	ending->max_rss = MAX(ending->max_rss, (uint64_t)after.ru_maxrss * 1024);
}

static void dismiss_holder(struct start *start)
{
	if (!start->holder)
		return;
	kill(start->holder, SIGKILL);
	waitpid(start->holder, NULL, __WALL);
	start->holder = 0;
}

static void follow_end(struct keeper *keeper, const siginfo_t *info)
{
	struct start *start = &keeper->shared->start;
	struct ending *ending = keeper->ending;

	keeper->end_ns = clock_ns(CLOCK_MONOTONIC);
	if (info->si_pid == start->holder) {
		dismiss_holder(start);
		return;
	}
	if (info->si_pid != keeper->command) {
		reap(info->si_pid, &(struct rusage){ 0 }, ending);
		return;
	}
	keeper->command = 0;
	keeper->command_end_ns = keeper->end_ns;
	ending->status = info->si_status;
	if (info->si_code != CLD_EXITED) {
		ending->signal = info->si_status;
		ending->status += EXIT_SIGNALLED;
	}
	inspect_remains(info->si_pid, ending);
	reap(info->si_pid, &start->usage, ending);
	dismiss_holder(start);
	wake_tool(keeper);
}

static void follow_job_control(struct keeper *keeper, pid_t pid)
{
	siginfo_t info = { 0 };

	waitid(P_PID, pid, &info, WSTOPPED | WCONTINUED | WNOHANG | __WALL);
	if (!info.si_pid || pid != keeper->command)
		return;
	if (info.si_code == CLD_CONTINUED)
		wake_tool(keeper);
	else if (info.si_code == CLD_STOPPED)
		follow_stop(keeper, info.si_status);
}

/* Returns whether any child is left. */
static bool follow_children(struct keeper *keeper)
{
	for (;;) {
		siginfo_t info = { 0 };

		if (waitid(P_ALL, 0, &info,
			   WEXITED | WSTOPPED | WCONTINUED | WNOHANG | WNOWAIT | __WALL))
			return false;
		if (!info.si_pid)
			return true;
		if (info.si_code == CLD_EXITED || info.si_code == CLD_KILLED ||
		    info.si_code == CLD_DUMPED)
			follow_end(keeper, &info);
		else
			follow_job_control(keeper, info.si_pid);
	}
}

/* Returns false when there is no sense in waiting for the children any longer. */
static bool enforce_deadlines(const struct keeper *keeper)
{
	uint64_t now = clock_ns(CLOCK_MONOTONIC);

	if (!keeper->kill_ns)
		return keeper->command || now < keeper->command_end_ns + LINGER_NS;
	if (now < keeper->kill_ns)
		return true;
	if (keeper->command)
		kill(keeper->command, SIGKILL);
	signal_descendants(SIGKILL, 0, 0);
	/* What belongs to another user cannot be killed. */
	return keeper->command || now < keeper->kill_ns + GRACE_NS;
}

static void wait_for_news(struct keeper *keeper)
{
	struct pollfd fds[] = { { .fd = keeper->children, .events = POLLIN },
				{ .fd = keeper->socket, .events = POLLIN } };
	int timeout_ms = -1;

	if (keeper->kill_ns || !keeper->command)
		timeout_ms = TICK_MS;
	if (poll(fds, ARRAY_SIZE(fds), timeout_ms) <= 0)
		return;
	if (fds[0].revents)
		take_this_signal(SIGCHLD);
	if (fds[1].revents)
		take_note(keeper);
}

static void watch(struct keeper *keeper)
{
	while (follow_children(keeper)) {
		if (!enforce_deadlines(keeper)) {
			keeper->ending->left_children = true;
			keeper->end_ns = keeper->command_end_ns;
			break;
		}
		wait_for_news(keeper);
	}
	keeper->ending->elapsed_ns = keeper->end_ns - keeper->shared->start.ns;
}

/* Returns 0 or an errno. */
static int start_command(struct keeper *keeper, const struct launch *launch)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGCHLD);
	keeper->children = signalfd(-1, &set, SFD_CLOEXEC);
	if (keeper->children < 0)
		return errno;
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	if (launch_prepare(launch))
		return errno;
	change_title();
	/* What has come so far has not reached the command. */
	while (take_signal(0))
		continue;
	/* This also takes the page faults for its code before the clock starts. */
	take_this_signal(SIGCHLD);
	keeper->command = launch_program(&keeper->shared->start);
	if (keeper->command < 0)
		return errno;
	return 0;
}

void keep(const struct launch *launch, struct keeping *keeping, int socket, pid_t tool)
{
	struct keeper keeper = { .shared = keeping,
				 .ending = &keeping->ending,
				 .socket = socket,
				 .tool = tool,
				 .awaits_pause = launch->program->pauses };

	die_with(tool);
	keeping->ending.error = start_command(&keeper, launch);
	if (!keeping->ending.error) {
		watch(&keeper);
		keeping->ending.error = keeping->start.error;
	}
	keeping->ended = true;
	_exit(EXIT_SUCCESS);
}
