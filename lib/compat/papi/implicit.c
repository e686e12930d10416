// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include "papi/implicit.h"
#include "papi/set.h"

static void discard(int *handle)
{
	PAPI_cleanup_eventset(*handle);
	PAPI_destroy_eventset(handle);
}

static int add_and_start(int handle, const int *codes, int nr)
{
	for (int i = 0; i < nr; i++) {
		int status = PAPI_add_event(handle, codes[i]);

		if (status)
			return status;
	}
	return PAPI_start(handle);
}

int upmc_papi_start_implicit(int *handle, const int *codes, int nr)
{
	int status;

	PAPI_library_init(PAPI_VER_CURRENT);
	*handle = PAPI_NULL;
	status = PAPI_create_eventset(handle);
	if (status)
		return status;
	papi_set_at(*handle)->maker = handle;
	status = add_and_start(*handle, codes, nr);
	if (status)
		discard(handle);
	return status;
}

int upmc_papi_nr_implicit(const int *handle)
{
	const struct papi_set *set = papi_set_at(*handle);

	/* After a shutdown, the handle may be that of another set. */
	if (!set || set->maker != handle || !upmc_papi_holds_counters(set))
		return 0;
	return (int)set->group.nr;
}

int upmc_papi_stop_implicit(int *handle, long long *values)
{
	int status = PAPI_stop(*handle, values);

	discard(handle);
	return status;
}
