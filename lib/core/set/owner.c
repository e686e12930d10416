// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Which thread owns a set, and what fork() does to that. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/exit_key.h"
#include "base/lock.h"
#include "set/set.h"

/*
 * Each thread that opens a set gets a token, which the set keeps. The inline reads compare the two,
 * and a set keeps 0 where they must not run. So a thread without a token needs another value.
 */
#define NO_TOKEN UINT64_MAX

__thread uint64_t upmc_owner = NO_TOKEN;

/*
 * A token is made from the address of a byte that is never freed. So it differs from those of any
 * other copy of the library in this process, whether that is still loaded or not.
 */
struct token_block {
	struct token_block *previous; /* keeps leak checkers quiet */
	unsigned int nr_used;
	char bytes[1000];
};

/* The library's lock guards both. */
static struct upmc_full_set *sets;
static struct token_block *tokens;

/* Another thread may be looking at a key meanwhile, but it finds no way in either value. */
static void withdraw_routes(struct upmc_full_set *set)
{
	for (unsigned int i = 0; i < UPMC_MAX_ROUTED; i++)
		set->routes[i].key = 0;
}

/*
 * The key of a route may be made from the thread pointer, which the C library hands on to a later
 * thread. So a thread withdraws the routes with its pointer as it exits. It also does so before its
 * first set, in case the thread before it ended without running destructors.
 */
static void withdraw_own_routes(void *unused)
{
	upmc_lock();
	for (struct upmc_full_set *set = sets; set; set = set->next)
		if (set->route_key == upmc_route_key(0))
			withdraw_routes(set);
	upmc_unlock();
}

DEFINE_EXIT_KEY(withdraw_own_routes)

/* Gives the calling thread a token, unless it has one. */
static int assign_token(void)
{
	uint64_t address;

	if (upmc_owner != NO_TOKEN)
		return 0;
	if (!tokens || tokens->nr_used == sizeof(tokens->bytes)) {
		struct token_block *block = malloc(sizeof(*block));

		if (!block)
			return upmc_no_memory();
		block->previous = tokens;
		block->nr_used = 0;
		tokens = block;
	}
	address = (uintptr_t)&tokens->bytes[tokens->nr_used++];
	upmc_owner = address << 8 | UPMC_ARCH_PROTOCOL;
	withdraw_own_routes(NULL);
	return 0;
}

/*
 * Cuts a forked child's copy of a set off from the parent's counters. Its descriptors are closed at
 * once, since they would keep the counters in use, and the child may later reuse their numbers.
 */
static void disown(struct upmc_full_set *set)
{
	if (set->forked)
		return;
	set->forked = true;
	upmc_disable_inline_cycles(&set->public);
	withdraw_routes(set);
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

int upmc_owner_add(struct upmc_full_set *set)
{
	static struct upmc_fork_hook hook = { .in_child = in_child };
	int err;

	upmc_lock();
	err = upmc_at_fork(&hook);
	if (err)
		goto unlock;
	err = assign_token();
	if (err)
		goto unlock;

	set->owner = set->opts.flags & UPMC_CPU ? 0 : upmc_owner;
	if (run_at_thread_exit(&sets))
		set->route_key = upmc_route_key(0);
	set->pid = upmc_own_pid();
	set->next = sets;
	set->link = &sets;
	if (sets)
		sets->link = &set->next;
	sets = set;
unlock:
	upmc_unlock();
	return err;
}

void upmc_owner_remove(struct upmc_full_set *set)
{
	/*
	 * A child of _Fork() has run no hook. It must neither release the parent's set, nor unmap
	 * what may now be at the address of the set's page.
	 */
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
	bool found = false;

	upmc_lock();
	for (const struct upmc_full_set *set = sets; set; set = set->next) {
		if (set->owner == upmc_owner && !set->fallback) {
			found = true;
			break;
		}
	}
	upmc_unlock();
	return found;
}

int upmc_fail_forked(void)
{
	return upmc_fail(-ECHILD,
			 "the set belongs to the parent process; close it and open a new one");
}
