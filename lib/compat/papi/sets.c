// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* PAPI's event sets: making them, and choosing their events. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/shield.h"
#include "papi/names.h"
#include "papi/set.h"
#include "papi/state.h"
#include "papi/status.h"

/* Gives PAPI_OK for a set that is there and stopped. */
static int check_stopped(const struct papi_set *set)
{
	if (!set)
		return upmc_papi_fail(PAPI_ENOEVST);
	if (set->running)
		return upmc_papi_fail(PAPI_EISRUN);
	return PAPI_OK;
}

int upmc_papi_check_settable(const struct papi_set *set)
{
	if (set && !papi_set_is_assigned(set))
		return upmc_papi_fail(PAPI_ENOCMP);
	return check_stopped(set);
}

static void assign(struct papi_set *set)
{
	set->group.domain = upmc_papi_default_domain;
	set->multiplexed = false;
}

int PAPI_create_eventset(int *handle)
{
	struct papi_set *set;
	bool given;

	if (!upmc_papi_is_ready())
		return upmc_papi_fail(PAPI_ENOINIT);
	if (!handle || *handle != PAPI_NULL)
		return upmc_papi_fail(PAPI_EINVAL);
	set = calloc(1, sizeof(*set));
	if (!set)
		return upmc_papi_fail(PAPI_ENOMEM);
	upmc_papi_lock();
	given = upmc_papi_give_handle(set, handle);
	upmc_papi_unlock();
	if (!given) {
		free(set);
		return upmc_papi_fail(PAPI_ENOMEM);
	}
	return PAPI_OK;
}

static void truncate_set(struct papi_set *set, unsigned int nr)
{
	upmc_papi_close_counters(set);
	upmc_papi_group_truncate(&set->group, nr);
	memset(set->at_stop, 0, sizeof(set->at_stop));
}

static void destroy(struct papi_set *set, int handle)
{
	upmc_papi_lock();
	upmc_papi_free_handle(handle);
	truncate_set(set, 0);
	free(set);
	upmc_papi_unlock();
}

void upmc_papi_destroy_sets(void)
{
	upmc_papi_lock();
	for (int handle = 0; handle < upmc_papi_nr_handles; handle++) {
		struct papi_set *set = papi_set_at(handle);

		if (set)
			destroy(set, handle);
	}
	upmc_papi_unlock();
}

int PAPI_destroy_eventset(int *handle)
{
	struct papi_set *set;
	int status;

	if (!handle)
		return upmc_papi_fail(PAPI_EINVAL);
	set = papi_set_at(*handle);
	status = check_stopped(set);
	if (status)
		return status;
	if (set->group.nr)
		return upmc_papi_fail(PAPI_EINVAL);
	destroy(set, *handle);
	*handle = PAPI_NULL;
	return PAPI_OK;
}

int PAPI_cleanup_eventset(int handle)
{
	struct papi_set *set = papi_set_at(handle);
	int status = check_stopped(set);

	if (status)
		return status;
	truncate_set(set, 0);
	set->group.domain = 0;
	set->group.inherits = false;
	return PAPI_OK;
}

int PAPI_assign_eventset_component(int handle, int component)
{
	struct papi_set *set = papi_set_at(handle);

	if (!set)
		return upmc_papi_fail(PAPI_ENOEVST);
	if (component)
		return upmc_papi_fail(PAPI_ENOCMP);
	if (papi_set_is_assigned(set))
		return upmc_papi_fail(PAPI_EINVAL);
	assign(set);
	return PAPI_OK;
}

static unsigned int position_of(const struct papi_set *set, int code)
{
	unsigned int i = 0;

	while (i < set->group.nr && set->codes[i] != code)
		i++;
	return i;
}

/* Gives PAPI_OK if @code may be added to @set or removed from it. The order is PAPI's. */
static int check_change(const struct papi_set *set, int code)
{
	if (set && !(code & (PAPI_PRESET_MASK | PAPI_NATIVE_MASK)))
		return upmc_papi_fail(PAPI_EINVAL);
	return check_stopped(set);
}

/* Adds a member to the set's group, and checks that the group still fits on the counters. */
static int add_member(struct papi_set *set, const char *name)
{
	bool another_runs;
	int err;

	if (!set->group.inherits)
		upmc_papi_close_counters(set);
	another_runs = upmc_papi_free_counters();
	err = upmc_papi_group_add(&set->group, name);
	if (err)
		return err;
	err = upmc_papi_group_try(&set->group);
	/* While another set runs, only the start can tell whether this one fits. */
	if (another_runs && !set->group.inherits && (err == -ENOSPC || err == -EBUSY))
		return 0;
	if (!err && set->group.inherits)
		return upmc_papi_open_inherited(set);
	return err;
}

int PAPI_add_event(int handle, int code)
{
	struct papi_set *set = papi_set_at(handle);
	const char *name = upmc_papi_name(code);
	int status = check_change(set, code);
	unsigned int nr;
	int err;

	if (status)
		return status;
	nr = set->group.nr;
	if (!name)
		return upmc_papi_fail(PAPI_ENOEVNT);
	if (position_of(set, code) < nr)
		return upmc_papi_fail(PAPI_ECNFLCT);
	if (!papi_set_is_assigned(set))
		assign(set);
	/* Each step takes a shield, and only the outermost costs system calls. */
	upmc_shield();
	err = add_member(set, name);
	upmc_unshield();
	if (err) {
		upmc_papi_group_truncate(&set->group, nr);
		return upmc_papi_fail_for(err);
	}
	set->codes[nr] = code;
	return PAPI_OK;
}

/* A group shrinks only at its end. So this cuts it to @nr_kept, and adds some of its codes again. */
static int rebuild(int handle, unsigned int nr_kept, unsigned int from, unsigned int to)
{
	struct papi_set *set = papi_set_at(handle);

	truncate_set(set, nr_kept);
	for (unsigned int i = from; i < to; i++) {
		int status = PAPI_add_event(handle, set->codes[i]);

		if (status)
			return status;
	}
	if (from == to && nr_kept && set->group.inherits)
		return upmc_papi_status_of(upmc_papi_open_inherited(set));
	return PAPI_OK;
}

int upmc_papi_retarget(int handle, int domain, bool inherits)
{
	struct papi_group *group = &papi_set_at(handle)->group;
	bool old_inherits = group->inherits;
	int old_domain = group->domain;
	unsigned int nr = group->nr;
	int status;

	group->domain = domain;
	group->inherits = inherits;
	status = rebuild(handle, 0, 0, nr);
	if (!status)
		return PAPI_OK;
	group->domain = old_domain;
	group->inherits = old_inherits;
	rebuild(handle, 0, 0, nr);
	return status;
}

int PAPI_remove_event(int handle, int code)
{
	struct papi_set *set = papi_set_at(handle);
	int status = check_change(set, code);
	unsigned int position, nr;

	if (status)
		return status;
	nr = set->group.nr;
	position = position_of(set, code);
	if (position == nr)
		return upmc_papi_fail(PAPI_EINVAL);
	return rebuild(handle, position, position + 1, nr);
}

static int for_name(int (*change)(int handle, int code), int handle, const char *name)
{
	int code = 0;
	int status = PAPI_event_name_to_code(name, &code);

	if (status)
		return status;
	return change(handle, code);
}

int PAPI_add_named_event(int handle, const char *name)
{
	return for_name(PAPI_add_event, handle, name);
}

int PAPI_remove_named_event(int handle, const char *name)
{
	return for_name(PAPI_remove_event, handle, name);
}

/* As in PAPI, a failure after the first code gives the number of those that were done. */
static int for_each_code(int (*change)(int handle, int code), int handle, const int *codes, int nr)
{
	if (!codes || nr <= 0)
		return upmc_papi_fail(PAPI_EINVAL);
	for (int i = 0; i < nr; i++) {
		int status = change(handle, codes[i]);

		if (status)
			return i == 0 ? status : i;
	}
	return PAPI_OK;
}

int PAPI_add_events(int handle, const int *codes, int nr)
{
	return for_each_code(PAPI_add_event, handle, codes, nr);
}

int PAPI_remove_events(int handle, const int *codes, int nr)
{
	return for_each_code(PAPI_remove_event, handle, codes, nr);
}

int PAPI_num_events(int handle)
{
	const struct papi_set *set = papi_set_at(handle);

	if (!set)
		return upmc_papi_fail(PAPI_ENOEVST);
	return (int)set->group.nr;
}

int PAPI_list_events(int handle, int *codes, int *nr)
{
	const struct papi_set *set = papi_set_at(handle);

	if (!nr || *nr < 0 || (*nr && !codes))
		return upmc_papi_fail(PAPI_EINVAL);
	if (!set)
		return upmc_papi_fail(PAPI_ENOEVST);
	if (!*nr) {
		*nr = (int)set->group.nr;
		return PAPI_OK;
	}
	*nr = MIN(*nr, (int)set->group.nr);
	memcpy(codes, set->codes, *nr * sizeof(*codes));
	return PAPI_OK;
}

int PAPI_state(int handle, int *state)
{
	const struct papi_set *set = papi_set_at(handle);

	if (!state)
		return upmc_papi_fail(PAPI_EINVAL);
	if (!set)
		return upmc_papi_fail(PAPI_ENOEVST);
	*state = set->running ? PAPI_RUNNING : PAPI_STOPPED;
	if (set->multiplexed)
		*state |= PAPI_MULTIPLEXING;
	return PAPI_OK;
}
