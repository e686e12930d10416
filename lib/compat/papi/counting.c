// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* PAPI's event sets: starting, reading and stopping them. */
#include <errno.h>
#include <string.h>

#include "base/macros.h"
#include "papi/set.h"
#include "papi/status.h"

#define MOST_UNROLLED 4

/* One copy of this ends every start and reset, so that they all leave the same in a count. */
static __attribute__((noinline)) int set_origin(struct papi_set *set)
{
	return papi_group_read(&set->group, set->counters, set->origin);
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
	/* Counters that were lost meanwhile, or that are a parent's, are replaced. */
	if (!upmc_papi_holds_counters(set) || set_origin(set)) {
		err = upmc_papi_take_counters(set, handle);
		if (err)
			return err;
	}
	set->running = true;
	set->lost = false;
	err = set_origin(set);
	if (!err)
		return PAPI_OK;
	set->running = false;
	return upmc_papi_fail_for(err);
}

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

/* If @origin is not NULL, the moment of the read goes there, so that no event falls between two. */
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
	return set->group.nr == 1 ? read_some(set, values, 1) :
	       set->group.nr == 2 ? read_some(set, values, 2) :
	       set->group.nr == 3 ? read_some(set, values, 3) :
	       set->group.nr == 4 ? read_some(set, values, 4) :
				    read_any(set, values, NULL);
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
	set->running = false;
	set->lost = status;
	if (!status && values)
		memcpy(values, set->at_stop, set->group.nr * sizeof(*values));
	return status;
}

int PAPI_reset(int handle)
{
	struct papi_set *set = papi_set_at(handle);
	int err;

	if (!set || !set->group.nr)
		return upmc_papi_fail(set ? PAPI_ENOCMP : PAPI_ENOEVST);
	if (!set->running) {
		memset(set->at_stop, 0, sizeof(set->at_stop));
		set->lost = false;
		return PAPI_OK;
	}
	err = set_origin(set);
	if (err == -ESTALE)
		err = upmc_reset(set->counters) ?: set_origin(set);
	return err ? upmc_papi_fail_for(err) : PAPI_OK;
}

int PAPI_accum(int handle, long long *values)
{
	struct papi_set *set = papi_set_at(handle);
	long long counts[UPMC_MAX_EVENTS] = { 0 };
	int status = set && set->running && values ? read_any(set, counts, set->origin) :
						     read_at_rest(set, values ? counts : NULL);

	for (unsigned int i = 0; !status && set && values && i < set->group.nr; i++) {
		values[i] += counts[i];
		set->at_stop[i] = 0;
	}
	return status;
}
