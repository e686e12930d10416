// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <unistd.h>

#include "base/error.h"
#include "base/lock.h"
#include "base/macros.h"
#include "base/shield.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static __thread unsigned int depth; /* how many times this thread holds the lock */
static struct upmc_fork_hook *hooks;
static _Atomic pid_t own_pid; /* 0 until the handlers for fork() are registered */

static void in_child(void)
{
	own_pid = getpid();
	for (const struct upmc_fork_hook *hook = hooks; hook; hook = hook->next)
		hook->in_child();
	upmc_unlock();
}

static void register_fork_handlers(void)
{
	if (!pthread_atfork(upmc_lock, upmc_unlock, in_child))
		own_pid = getpid();
}

UPMC_PRIVATE void upmc_lock(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	upmc_shield();
	depth++;
	if (depth > 1)
		return;
	pthread_once(&once, register_fork_handlers);
	pthread_mutex_lock(&lock);
}

UPMC_PRIVATE void upmc_unlock(void)
{
	depth--;
	if (!depth)
		pthread_mutex_unlock(&lock);
	upmc_unshield();
}

UPMC_PRIVATE int upmc_at_fork(struct upmc_fork_hook *hook)
{
	struct upmc_fork_hook **link = &hooks;

	while (*link && *link != hook)
		link = &(*link)->next;
	*link = hook;
	/* pthread_atfork() fails only for want of memory. */
	if (!own_pid)
		return upmc_no_memory();
	return 0;
}

pid_t upmc_own_pid(void)
{
	return own_pid;
}

UPMC_PRIVATE bool upmc_missed_fork(void)
{
	return own_pid && own_pid != getpid();
}
