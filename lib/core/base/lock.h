/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * The library's one lock for state of the whole process: the open sets, the labels, the regions'
 * options, and the lists of threads, counters and timers. A thread may take it more than once. It
 * keeps signal handlers and cancellation away (see shield.h), and is held across fork(), so that a
 * child finds no change half made.
 */
#ifndef UPMC_BASE_LOCK_H
#define UPMC_BASE_LOCK_H

#include <stdbool.h>
#include <sys/types.h>

void upmc_lock(void);
void upmc_unlock(void);

struct upmc_fork_hook {
	void (*in_child)(void); /* runs under the lock */
	struct upmc_fork_hook *next;
};

/* Adds a hook unless it has been added. The caller holds the lock. Returns 0 or -ENOMEM. */
int upmc_at_fork(struct upmc_fork_hook *hook);

/* Gives the process that the state belongs to, without a system call; 0 before the first lock. */
pid_t upmc_own_pid(void);

/*
 * True in a child of _Fork() or a bare clone(), which run no hooks. All state is then the parent's.
 */
bool upmc_missed_fork(void);

#endif /* UPMC_BASE_LOCK_H */
