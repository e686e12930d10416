// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Which thread owns a set, and what fork() does to that. */
#include <errno.h>
#include <pthread.h>

#include "set/error.h"
#include "set/set.h"

/* No set has this as a mode: the inline reads are off where a mode is 0. */
#define NO_TOKEN UINT64_MAX

__thread uint64_t upmc_owner = NO_TOKEN;

/* Guards the next three. It is held across fork(), so the child finds them whole. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, upmc_full_set) sets = LIST_HEAD_INITIALIZER(sets);
static uint64_t last_serial;
static bool fork_handled;

static void before_fork(void)
{
	pthread_mutex_lock(&lock);
}

static void after_fork(void)
{
	pthread_mutex_unlock(&lock);
}

/* The descriptors go at once: they keep counters alive, and the child may reuse their numbers. */
static void in_child(void)
{
	struct upmc_full_set *set;
	unsigned int i;

	upmc_owner = NO_TOKEN;
	for (set = LIST_FIRST(&sets); set; set = LIST_NEXT(set, link)) {
		if (set->inherited)
			continue;
		set->inherited = true;
		upmc_disable_inline_cycles(&set->public);
		for (i = 0; i < UPMC_NR_CLASSES; i++)
			if (set->sources[i] && set->sources[i]->ops->disown)
				set->sources[i]->ops->disown(set->sources[i]);
	}
	after_fork();
}

/* Enrols an opened set, and makes the calling thread the owner of a thread set. */
int upmc_owner_add(struct upmc_full_set *set)
{
	pthread_mutex_lock(&lock);
	fork_handled = fork_handled || !pthread_atfork(before_fork, after_fork, in_child);
	if (!fork_handled) {
		pthread_mutex_unlock(&lock);
		return upmc_no_memory();
	}
	if (upmc_owner == NO_TOKEN)
		upmc_owner = ++last_serial << 8 | UPMC_ARCH_PROTOCOL;
	if (!(set->opts.flags & UPMC_CPU))
		set->owner = upmc_owner;
	LIST_INSERT_HEAD(&sets, set, link);
	pthread_mutex_unlock(&lock);
	return 0;
}

void upmc_owner_remove(struct upmc_full_set *set)
{
	pthread_mutex_lock(&lock);
	LIST_REMOVE(set, link);
	pthread_mutex_unlock(&lock);
}

int upmc_fail_inherited(void)
{
	return upmc_fail(-ECHILD,
			 "the set belongs to the parent process; close it and open a new one");
}
