// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The counter calls of PAPI 5, which keep one event set for each thread. */
#include <string.h>

#include "papi/group.h"
#include "papi/status.h"

static __thread int own = PAPI_NULL;

static void discard(void)
{
	PAPI_cleanup_eventset(own);
	PAPI_destroy_eventset(&own);
	own = PAPI_NULL;
}

/* Gives the number of events that run. A shutdown may have taken the set away. */
static int nr_running(void)
{
	int state = 0;

	if (own == PAPI_NULL)
		return 0;
	if (PAPI_state(own, &state) || state != PAPI_RUNNING) {
		own = PAPI_NULL;
		return 0;
	}
	return PAPI_num_events(own);
}

static int add_and_start(const int *codes, int nr)
{
	for (int i = 0; i < nr; i++) {
		int status = PAPI_add_event(own, codes[i]);

		if (status)
			return status;
	}
	return PAPI_start(own);
}

int PAPI_num_counters(void)
{
	PAPI_library_init(PAPI_VER_CURRENT);
	return PAPI_num_hwctrs();
}

int PAPI_start_counters(const int *codes, int nr)
{
	int status;

	if (!codes || nr <= 0 || nr_running())
		return upmc_papi_fail(PAPI_EINVAL);
	PAPI_library_init(PAPI_VER_CURRENT);
	status = PAPI_create_eventset(&own);
	if (status)
		return status;
	status = add_and_start(codes, nr);
	if (status)
		discard();
	return status;
}

int PAPI_accum_counters(long long *values, int nr)
{
	int running = nr_running();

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
	memcpy(values, counts, nr_running() * sizeof(*values));
	return PAPI_OK;
}

int PAPI_stop_counters(long long *values, int nr)
{
	int running = nr_running(), status;

	if (!running)
		return upmc_papi_fail(PAPI_ENOTRUN);
	if (values && nr < running)
		return upmc_papi_fail(PAPI_EINVAL);
	status = PAPI_stop(own, values);
	discard();
	return status;
}
