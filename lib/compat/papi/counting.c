// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* PAPI's event sets: starting, reading and stopping them. */
#include <errno.h>
#include <string.h>

#include "base/macros.h"
#include "papi/set.h"
#include "papi/status.h"

#define MOST_UNROLLED 4

/* It is never inlined, so that a start and a reset leave the same instructions in a count. */
static __attribute__((noinline)) int set_origin(struct papi_set *set)
{
	return papi_group_read(&set->group, set->counters, set->origin);
}

/* Counters that were lost since the last stop, or that are a parent's, fail to read. */
static bool has_working_counters(struct papi_set *set)
{
	if (!upmc_papi_holds_counters(set))
		return false;
	return set_origin(set) == 0;
}

static void mark_stopped(struct papi_set *set)
{
	set->running = false;
	if (set->group.inherits)
		upmc_papi_stop_inherited(set);
}

int PAPI_start(int handle)
{
	struct papi_set *set = papi_set_at(handle);
	int err;

	if (!set)
		return upmc_papi_fail(PAPI_ENOEVST);
	if (!set->group.nr)
		return upmc_papi_fail(PAPI_ENOCMP);
	if (set->running)
		return upmc_papi_fail(PAPI_EISRUN);
	if (!has_working_counters(set)) {
		int status = upmc_papi_take_counters(set, handle);

		if (status)
			return status;
	}
	set->running = true;
	set->lost = false;
	err = set_origin(set);
	if (err) {
		mark_stopped(set);
		return upmc_papi_fail_for(err);
	}
	return PAPI_OK;
}

/* For a set that does not run, and for arguments that are wrong. */
static __attribute__((cold, noinline)) int read_at_rest(const struct papi_set *set,
							long long *values)
{
	if (!set)
		return upmc_papi_fail(PAPI_ENOEVST);
	if (!set->group.nr)
		return upmc_papi_fail(PAPI_ENOCMP);
	if (!values)
		return upmc_papi_fail(PAPI_EINVAL);
	if (set->lost)
		return upmc_papi_fail(PAPI_ECLOST);
	memcpy(values, set->at_stop, set->group.nr * sizeof(*values));
	return PAPI_OK;
}

/* For @nr members that are the events themselves. */
UPMC_ALWAYS_INLINE int read_some(const struct papi_set *set, long long *values, unsigned int nr)
{
	uint64_t totals[MOST_UNROLLED];
	int err = upmc_read(set->counters, totals, nr);

	if (unlikely(err))
		return upmc_papi_fail_for(err);
#pragma GCC unroll 4
	for (unsigned int i = 0; i < nr; i++)
		values[i] = (long long)(totals[i] - set->origin[i]);
	return PAPI_OK;
}

/* If @origin is not NULL it moves to this read, so that the next one goes on without a gap. */
static __attribute__((noinline)) int read_any(const struct papi_set *set, long long *values,
					      uint64_t *origin)
{
	uint64_t counts[UPMC_MAX_EVENTS], derived[UPMC_MAX_EVENTS];
	int err = papi_group_read(&set->group, set->counters, counts);

	if (err)
		return upmc_papi_fail_for(err);
	for (unsigned int i = 0; i < set->group.nr_events; i++) {
		counts[i] -= set->origin[i];
		if (origin)
			origin[i] += counts[i];
	}
	if (set->group.derived)
		upmc_papi_group_derive(&set->group, counts, derived);
	memcpy(values, set->group.derived ? derived : counts, set->group.nr * sizeof(*values));
	return PAPI_OK;
}

__attribute__((noinline)) int PAPI_read(int handle, long long *values)
{
	const struct papi_set *set = papi_set_at(handle);

	if (unlikely(!set || !set->running || !values))
		return read_at_rest(set, values);
	if (set->group.derived)
		return read_any(set, values, NULL);
	if (set->group.nr == 1)
		return read_some(set, values, 1);
	if (set->group.nr == 2)
		return read_some(set, values, 2);
	if (set->group.nr == 3)
		return read_some(set, values, 3);
	if (set->group.nr == 4)
		return read_some(set, values, 4);
	return read_any(set, values, NULL);
}

int PAPI_read_ts(int handle, long long *values, long long *cycles)
{
	int status = PAPI_read(handle, values);

	if (status)
		return status;
	*cycles = PAPI_get_real_cyc();
	return PAPI_OK;
}

int PAPI_stop(int handle, long long *values)
{
	struct papi_set *set = papi_set_at(handle);
	int status;

	if (!set)
		return upmc_papi_fail(PAPI_ENOEVST);
	if (!set->running)
		return upmc_papi_fail(set->group.nr ? PAPI_ENOTRUN : PAPI_ENOCMP);
	status = PAPI_read(handle, set->at_stop);
	mark_stopped(set);
	set->lost = status != PAPI_OK;
	if (!status && values)
		memcpy(values, set->at_stop, set->group.nr * sizeof(*values));
	return status;
}

int PAPI_reset(int handle)
{
	struct papi_set *set = papi_set_at(handle);
	int err;

	if (!set)
		return upmc_papi_fail(PAPI_ENOEVST);
	if (!set->group.nr)
		return upmc_papi_fail(PAPI_ENOCMP);
	if (!set->running) {
		memset(set->at_stop, 0, sizeof(set->at_stop));
		set->lost = false;
		return PAPI_OK;
	}
	err = set_origin(set);
	if (err != -ESTALE)
		return upmc_papi_status_of(err);
	err = upmc_reset(set->counters);
	if (err)
		return upmc_papi_fail_for(err);
	return upmc_papi_status_of(set_origin(set));
}

int PAPI_accum(int handle, long long *values)
{
	struct papi_set *set = papi_set_at(handle);
	long long counts[UPMC_MAX_EVENTS] = { 0 };
	int status;

	if (!set || !values)
		return read_at_rest(set, values);
	if (set->running)
		status = read_any(set, counts, set->origin);
	else
		status = read_at_rest(set, counts);
	if (status)
		return status;
	for (unsigned int i = 0; i < set->group.nr; i++) {
		values[i] += counts[i];
		set->at_stop[i] = 0;
	}
	return PAPI_OK;
}
