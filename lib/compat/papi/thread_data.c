// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <pthread.h>
#include <string.h>

#include "papi/state.h"
#include "papi/status.h"
#include "papi/thread_data.h"

/* They guard what the program likes. PAPI's do nothing before PAPI_thread_init(), and so may nest. */
static pthread_mutex_t locks[PAPI_NUM_LOCK] = { PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP,
						PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP };

static __thread void *pointers[PAPI_NUM_TLS];
static __thread unsigned int nr_shutdowns_seen;

int PAPI_lock(int lock)
{
	if (lock < 0 || lock >= PAPI_NUM_LOCK)
		return upmc_papi_fail(PAPI_EINVAL);
	if (pthread_mutex_lock(&locks[lock]))
		return upmc_papi_fail(PAPI_ESYS);
	return PAPI_OK;
}

int PAPI_unlock(int lock)
{
	if (lock < 0 || lock >= PAPI_NUM_LOCK)
		return upmc_papi_fail(PAPI_EINVAL);
	if (pthread_mutex_unlock(&locks[lock]))
		return upmc_papi_fail(PAPI_EMISC);
	return PAPI_OK;
}

void upmc_papi_forget_thread_data(void)
{
	memset(pointers, 0, sizeof(pointers));
}

/* Checks @tag, and forgets the pointers if PAPI has been shut down since they were set. */
static int prepare(int tag)
{
	if (!upmc_papi_is_ready())
		return upmc_papi_fail(PAPI_ENOINIT);
	if (tag < 0 || tag >= PAPI_NUM_TLS)
		return upmc_papi_fail(PAPI_EINVAL);
	if (nr_shutdowns_seen != upmc_papi_nr_shutdowns)
		upmc_papi_forget_thread_data();
	nr_shutdowns_seen = upmc_papi_nr_shutdowns;
	return PAPI_OK;
}

int PAPI_get_thr_specific(int tag, void **data)
{
	int status = prepare(tag & ~PAPI_TLS_ALL_THREADS);

	if (status)
		return status;
	if (tag & PAPI_TLS_ALL_THREADS)
		return upmc_papi_refuse("upmc keeps no list of the threads");
	*data = pointers[tag];
	return PAPI_OK;
}

int PAPI_set_thr_specific(int tag, void *data)
{
	int status = prepare(tag);

	if (status)
		return status;
	pointers[tag] = data;
	return PAPI_OK;
}
