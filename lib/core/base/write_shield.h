/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * A write past "ulimit -f" or into a broken pipe raises a signal that kills the program. Behind
 * this shield, which is also one of shield.h, such a write only fails.
 */
#ifndef UPMC_BASE_WRITE_SHIELD_H
#define UPMC_BASE_WRITE_SHIELD_H

#include <errno.h>
#include <signal.h>
#include <time.h>

#include "base/shield.h"

/* The signals that were pending before, and so are the program's own. */
struct upmc_write_shield {
	sigset_t pending;
};

static inline void upmc_write_shield(struct upmc_write_shield *shield)
{
	upmc_shield();
	sigpending(&shield->pending);
}

static inline void upmc_discard_signal(const struct upmc_write_shield *shield, int signal)
{
	sigset_t only;

	if (sigismember(&shield->pending, signal))
		return;
	sigemptyset(&only);
	sigaddset(&only, signal);
	sigtimedwait(&only, NULL, &(struct timespec){ 0 });
}

/* Keeps errno. */
static inline void upmc_write_unshield(const struct upmc_write_shield *shield)
{
	int saved = errno;

	upmc_discard_signal(shield, SIGXFSZ);
	upmc_discard_signal(shield, SIGPIPE);
	errno = saved;
	upmc_unshield();
}

#endif /* UPMC_BASE_WRITE_SHIELD_H */
