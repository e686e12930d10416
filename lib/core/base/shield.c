// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

#include "base/macros.h"
#include "base/shield.h"

/*
 * Thread-local storage is scarce (see error.c), and a sigset_t has 128 bytes. So only its start is
 * kept, which has a bit for each signal that exists.
 */
#define MASK_BYTES (NSIG / 8)

static __thread struct {
	unsigned int depth;
	int old_cancel_state;
	unsigned char old_mask[MASK_BYTES];
	/* Made once for each thread, since a perf set counts its own stop. */
	unsigned char mask[MASK_BYTES];
	volatile sig_atomic_t has_mask;
} shield;

static void make_mask(void)
{
	/* The kernel kills a thread that has blocked the signal for its own fault. */
	static const int faults[] = { SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP };
	sigset_t signals;

	sigfillset(&signals);
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++)
		sigdelset(&signals, faults[i]);
	memcpy(shield.mask, &signals, MASK_BYTES);
	/* A signal handler that finds the flag must find the whole mask. */
	atomic_signal_fence(memory_order_seq_cst);
	shield.has_mask = true;
}

UPMC_PRIVATE void upmc_shield(void)
{
	sigset_t signals, old_signals;

	if (!shield.depth) {
		if (!shield.has_mask)
			make_mask();
		memcpy(&signals, shield.mask, MASK_BYTES);
		pthread_sigmask(SIG_BLOCK, &signals, &old_signals);
		memcpy(shield.old_mask, &old_signals, MASK_BYTES);
		pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &shield.old_cancel_state);
	}
	shield.depth++;
}

UPMC_PRIVATE void upmc_unshield(void)
{
	sigset_t old_signals;

	shield.depth--;
	if (shield.depth)
		return;
	memcpy(&old_signals, shield.old_mask, MASK_BYTES);
	pthread_setcancelstate(shield.old_cancel_state, NULL);
	pthread_sigmask(SIG_SETMASK, &old_signals, NULL);
}
