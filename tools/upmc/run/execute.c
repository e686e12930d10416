// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "run/execute.h"
#include "run/input.h"
#include "run/keeper.h"
#include "run/options.h"
#include "run/signals.h"
#include "util.h"

struct execution {
	struct keeping *keeping;
	pid_t keeper;
	int socket;
	void (*start_anew)(void *arg);
	void *arg;
};

static void pass_signals_on(const struct execution *execution)
{
	for (int number = take_signal(execution->keeper); number;
	     number = take_signal(execution->keeper)) {
		if (run_options.quiet && number == asked_to_end())
			send_note(execution->socket, NOTE_END, number);
		else
			send_note(execution->socket, NOTE_SIGNAL, number);
	}
}

/* Returns false when the keeper has gone. */
static bool take_note(const struct execution *execution)
{
	struct note note;

	if (recv(execution->socket, &note, sizeof(note), 0) != sizeof(note))
		return false;
	if (note.kind == NOTE_STOPPED) {
		stop_with(note.number, &execution->keeping->stopped);
		return true;
	}
	if (execution->start_anew)
		execution->start_anew(execution->arg);
	send_note(execution->socket, NOTE_GO, 0);
	return true;
}

static void serve(const struct execution *execution)
{
	for (;;) {
		struct pollfd fds[] = { { .fd = signals_fd(), .events = POLLIN },
					{ .fd = execution->socket, .events = POLLIN },
					input_awaited() };

		if (poll(fds, ARRAY_SIZE(fds), -1) <= 0)
			continue;
		if (fds[0].revents)
			pass_signals_on(execution);
		if (fds[1].revents && !take_note(execution))
			return;
		if (fds[2].revents)
			input_relay();
	}
}

/* A keeper that is killed takes the command with it. */
static struct ending reap_keeper(const struct execution *execution)
{
	waitpid(execution->keeper, NULL, 0);
	if (execution->keeping->ended)
		return execution->keeping->ending;
	return (struct ending){
		.signal = SIGKILL,
		.status = EXIT_SIGNALLED + SIGKILL,
		.elapsed_ns = clock_ns(CLOCK_MONOTONIC) - execution->keeping->start.ns,
	};
}

static struct ending run_keeper(struct execution *execution, const struct launch *launch)
{
	struct ending ending = { 0 };
	pid_t tool = getpid();
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return (struct ending){ .error = errno };
	execution->socket = ends[0];
	execution->keeper = fork();
	if (!execution->keeper) {
		close(ends[0]);
		input_disown();
		keep(launch, execution->keeping, ends[1], tool);
	}
	if (execution->keeper < 0)
		ending.error = errno;
	close(ends[1]);
	if (!ending.error) {
		serve(execution);
		ending = reap_keeper(execution);
	}
	close(ends[0]);
	return ending;
}

struct ending execute(const struct launch *launch, void (*start_anew)(void *arg), void *arg)
{
	struct execution execution = { .start_anew = start_anew, .arg = arg };
	struct ending ending = { .error = ENOMEM };

	execution.keeping = mmap(NULL, sizeof(*execution.keeping), PROT_READ | PROT_WRITE,
				 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (execution.keeping != MAP_FAILED) {
		ending = run_keeper(&execution, launch);
		munmap(execution.keeping, sizeof(*execution.keeping));
	}
	if (!ending.error)
		return ending;
	print_error("cannot run %s: %s", launch->program->argv[0], strerror(ending.error));
	if (ending.error == ENOENT)
		ending.status = EXIT_NOT_FOUND;
	else
		ending.status = EXIT_CANNOT_RUN;
	return ending;
}
