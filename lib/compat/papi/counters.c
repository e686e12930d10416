// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The counter calls of PAPI 5, which keep one event set for each thread. */
#include <string.h>

#include "papi/group.h"
#include "papi/implicit.h"
#include "papi/status.h"

static __thread int own = PAPI_NULL;

int PAPI_num_counters(void)
{
	PAPI_library_init(PAPI_VER_CURRENT);
	return PAPI_num_hwctrs();
}

int PAPI_start_counters(const int *codes, int nr)
{
	if (!codes || nr <= 0 || upmc_papi_nr_implicit(&own))
		return upmc_papi_fail(PAPI_EINVAL);
	return upmc_papi_start_implicit(&own, codes, nr);
}

int PAPI_accum_counters(long long *values, int nr)
{
	int running = upmc_papi_nr_implicit(&own);

	if (!running || nr < running)
		return upmc_papi_fail(PAPI_EINVAL);
	return PAPI_accum(own, values);
}

int PAPI_read_counters(long long *values, int nr)
{
	long long counts[UPMC_MAX_EVENTS] = { 0 };
	int status;

	if (!values)
		return upmc_papi_fail(PAPI_EINVAL);
	status = PAPI_accum_counters(counts, nr);
	if (status)
		return status;
	memcpy(values, counts, upmc_papi_nr_implicit(&own) * sizeof(*values));
	return PAPI_OK;
}

int PAPI_stop_counters(long long *values, int nr)
{
	int running = upmc_papi_nr_implicit(&own);

	if (!running)
		return upmc_papi_fail(PAPI_ENOTRUN);
	if (values && nr < running)
		return upmc_papi_fail(PAPI_EINVAL);
	return upmc_papi_stop_implicit(&own, values);
}
