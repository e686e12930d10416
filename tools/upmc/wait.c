// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <poll.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "util.h"
#include "wait.h"

static int signals = -1;

int catch_interrupts(void)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGINT);
	sigaddset(&set, SIGTERM);
	signals = signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
	if (signals < 0)
		return fail("cannot catch Ctrl-C: %m");
	sigprocmask(SIG_BLOCK, &set, NULL);
	return 0;
}

int wait_for(int fd, uint64_t timeout_ns)
{
	struct pollfd fds[] = { { .fd = fd, .events = POLLIN },
				{ .fd = signals, .events = POLLIN } };
	/* A longer one could overflow a 32-bit time_t, and the callers wait again. */
	uint64_t ns = MIN(timeout_ns, INT32_MAX * NSEC_PER_SEC);
	struct timespec timeout = { .tv_sec = ns / NSEC_PER_SEC, .tv_nsec = ns % NSEC_PER_SEC };
	struct signalfd_siginfo info;

	if (ppoll(fds, ARRAY_SIZE(fds), &timeout, NULL) <= 0 || !fds[1].revents)
		return 0;
	if (read(signals, &info, sizeof(info)) <= 0)
		return 0;
	return (int)info.ssi_signo;
}
