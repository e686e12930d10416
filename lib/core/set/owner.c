// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Which thread owns a set, and what fork() does to that. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/lock.h"
#include "set/set.h"

/* No set has this as a mode: the inline reads are off where a mode is 0. */
#define NO_TOKEN UINT64_MAX
/* The first release's tokens were small numbers, and a plugin may hold a copy of that. */
#define TOKEN_MARK (1ULL << 63)

__thread uint64_t upmc_owner = NO_TOKEN;

/*
 * A token is made from the address of a byte that is never freed. So it differs from those of any
 * other copy of the library in this process, whether that is still loaded or not.
 */
struct tokens {
	struct tokens *previous;
	unsigned int nr_used;
	char bytes[1000];
};

/* Both are under the library's lock. */
static struct upmc_full_set *sets;
static struct tokens *tokens;

static int take_token(void)
{
	if (!tokens || tokens->nr_used == sizeof(tokens->bytes)) {
		struct tokens *more = malloc(sizeof(*more));

		if (!more)
			return upmc_no_memory();
		more->previous = tokens;
		more->nr_used = 0;
		tokens = more;
	}
	upmc_owner = TOKEN_MARK | (uint64_t)(uintptr_t)&tokens->bytes[tokens->nr_used++] << 8 |
		     UPMC_ARCH_PROTOCOL;
	return 0;
}

/* The descriptors go at once: they keep counters alive, and the child may reuse their numbers. */
static void disown(struct upmc_full_set *set)
{
	if (set->inherited)
		return;
	set->inherited = true;
	upmc_disable_inline_cycles(&set->public);
	for (unsigned int i = 0; i < UPMC_NR_CLASSES; i++)
		if (set->sources[i] && set->sources[i]->ops->disown)
			set->sources[i]->ops->disown(set->sources[i]);
}

static void in_child(void)
{
	upmc_owner = NO_TOKEN;
	for (struct upmc_full_set *set = sets; set; set = set->next)
		disown(set);
}

/* Registers an opened set, and makes the calling thread the owner of a thread set. */
int upmc_owner_add(struct upmc_full_set *set)
{
	static struct upmc_fork_hook hook = { .in_child = in_child };
	int err;

	upmc_lock();
	err = upmc_at_fork(&hook) ?: upmc_owner == NO_TOKEN ? take_token() : 0;
	if (!err) {
		set->owner = set->opts.flags & UPMC_CPU ? 0 : upmc_owner;
		set->pid = upmc_own_pid();
		set->next = sets;
		set->link = &sets;
		if (sets)
			sets->link = &set->next;
		sets = set;
	}
	upmc_unlock();
	return err;
}

void upmc_owner_remove(struct upmc_full_set *set)
{
	/* After a fork without hooks, other mappings may have taken the place of the set's. */
	if (set->pid != getpid())
		disown(set);
	upmc_lock();
	*set->link = set->next;
	if (set->next)
		set->next->link = set->link;
	upmc_unlock();
}

bool upmc_thread_has_module_set(void)
{
	const struct upmc_full_set *set;

	upmc_lock();
	for (set = sets; set && (set->owner != upmc_owner || set->fallback);)
		set = set->next;
	upmc_unlock();
	return set;
}

int upmc_fail_inherited(void)
{
	return upmc_fail(-ECHILD,
			 "the set belongs to the parent process; close it and open a new one");
}
