// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <signal.h>

#include "base/macros.h"
#include "base/shield.h"

static __thread struct {
	unsigned int depth;
	int cancel_state;
	sigset_t signals;
} before;

/* Made once for each thread, since a perf set counts its own stop. */
static const sigset_t *blocked_signals(void)
{
	/* The kernel kills a thread that has blocked the signal for its own fault. */
	static const int faults[] = { SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP };
	static __thread sigset_t signals;
	static __thread volatile sig_atomic_t made;

	if (!made) {
		sigfillset(&signals);
		for (size_t i = 0; i < ARRAY_SIZE(faults); i++)
			sigdelset(&signals, faults[i]);
		made = 1;
	}
	return &signals;
}

UPMC_PRIVATE void upmc_shield(void)
{
	if (!before.depth) {
		pthread_sigmask(SIG_BLOCK, blocked_signals(), &before.signals);
		pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before.cancel_state);
	}
	before.depth++;
}

UPMC_PRIVATE void upmc_unshield(void)
{
	if (--before.depth)
		return;
	pthread_setcancelstate(before.cancel_state, NULL);
	pthread_sigmask(SIG_SETMASK, &before.signals, NULL);
}
