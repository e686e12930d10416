/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * A shield keeps signal handlers and cancellation away from a thread while it holds a lock or is
 * half-way through a change. So whenever the program calls exit(), or a thread is cancelled, no
 * lock of ours is left held. Shields nest, and only the outermost costs system calls.
 */
#ifndef UPMC_BASE_SHIELD_H
#define UPMC_BASE_SHIELD_H

#include <pthread.h>

void upmc_shield(void);
void upmc_unshield(void); /* keeps errno */

static inline void upmc_mutex_lock(pthread_mutex_t *mutex)
{
	upmc_shield();
	pthread_mutex_lock(mutex);
}

static inline void upmc_mutex_unlock(pthread_mutex_t *mutex)
{
	pthread_mutex_unlock(mutex);
	upmc_unshield();
}

#endif /* UPMC_BASE_SHIELD_H */
