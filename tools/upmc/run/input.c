// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Scripts and remote shells often leave an idle pipe as the standard input of a command that never
 * reads it, so such a pipe is no reason to refuse. But nothing would show that the command has read
 * from it. So the command gets a pipe of the tool's own, to which the tool relays what comes.
 */
#include <fcntl.h>
#include <limits.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "run/input.h"
#include "run/options.h"
#include "run/signals.h"
#include "util.h"

#define REMEDY "put the data in a file and give it with --input, or give --input /dev/null"

/* The program before the tool in a pipeline gets this long to show that it has something to say. */
#define PATIENCE_MS 100

static off_t first_offset = -1; /* of a standard input that is rewound */

static struct {
	int reader, writer; /* -1 without a relay; @writer also once the input has ended */
	uint64_t nr_bytes;
} relay = { .reader = -1, .writer = -1 };

static bool is_stream(const struct stat *status)
{
	return S_ISFIFO(status->st_mode) || S_ISSOCK(status->st_mode);
}

static bool names_stream(const char *path)
{
	struct stat status;

	return !stat(path, &status) && is_stream(&status);
}

static int bytes_waiting(int fd)
{
	int nr = 0;

	ioctl(fd, FIONREAD, &nr);
	return nr;
}

static int cannot_open(const char *path)
{
	return fail("cannot open the input %s: %m", path);
}

int input_setup(void)
{
	struct stat status;

	if (!run_options.input)
		return 0;
	/* Opening a named pipe to try it would use it up. */
	if (stat(run_options.input, &status) || access(run_options.input, R_OK))
		return cannot_open(run_options.input);
	if (S_ISDIR(status.st_mode))
		return fail("the input %s is a folder", run_options.input);
	return 0;
}

static int start_relay(void)
{
	int ends[2];

	poll(&(struct pollfd){ .fd = STDIN_FILENO, .events = POLLIN }, 1, PATIENCE_MS);
	if (bytes_waiting(STDIN_FILENO))
		return fail(
			"the command must run more than once, but its input is a pipe, which can be read only once; " REMEDY);
	if (pipe2(ends, O_CLOEXEC))
		return fail("cannot make a pipe: %m");
	relay.reader = ends[0];
	relay.writer = ends[1];
	return 0;
}

int input_repeat(void)
{
	struct stat status;

	if (run_options.input) {
		if (names_stream(run_options.input))
			return fail(
				"the command must run more than once, but the input %s is a pipe, which can be read only once; put the data in a file",
				run_options.input);
		return 0;
	}
	if (run_options.quiet || fstat(STDIN_FILENO, &status))
		return 0;
	if (is_stream(&status))
		return start_relay();
	first_offset = lseek(STDIN_FILENO, 0, SEEK_CUR);
	return 0;
}

int input_open(int *fd)
{
	const char *path = run_options.input;

	if (!path && run_options.quiet)
		path = "/dev/null";
	if (path) {
		/* A named pipe waits for a writer. It serves one execution, so no run can be lost. */
		let_signals_end(names_stream(path));
		*fd = open(path, O_RDONLY | O_CLOEXEC);
		let_signals_end(false);
		if (*fd < 0)
			return cannot_open(path);
		return 0;
	}
	*fd = relay.reader;
	if (first_offset >= 0 && lseek(STDIN_FILENO, first_offset, SEEK_SET) < 0)
		return fail("cannot rewind the standard input: %m; " REMEDY);
	return 0;
}

int input_close(int fd)
{
	if (fd != relay.reader) {
		close(fd);
		return 0;
	}
	if (fd >= 0 && (uint64_t)bytes_waiting(fd) < relay.nr_bytes)
		return fail(
			"the command has read from a pipe, which gives each run another input; " REMEDY);
	return 0;
}

struct pollfd input_awaited(void)
{
	struct pollfd room = { .fd = relay.writer, .events = POLLOUT };

	if (relay.writer < 0 || poll(&room, 1, 0) <= 0)
		return room;
	return (struct pollfd){ .fd = STDIN_FILENO, .events = POLLIN };
}

void input_relay(void)
{
	struct pollfd awaited = input_awaited();
	char data[PIPE_BUF];
	ssize_t nr;

	if (awaited.fd != STDIN_FILENO || poll(&awaited, 1, 0) <= 0)
		return;
	/* A pipe that has any room takes this much at once. */
	nr = read(STDIN_FILENO, data, sizeof(data));
	if (nr > 0 && write(relay.writer, data, nr) == nr)
		relay.nr_bytes += nr;
	else
		input_disown();
}

void input_disown(void)
{
	if (relay.writer >= 0)
		close(relay.writer);
	relay.writer = -1;
}
