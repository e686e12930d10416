// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <pthread.h>

#include "papi/state.h"
#include "papi/status.h"
#include "papi/thread_data.h"

/* They guard what the program likes. PAPI's do nothing before PAPI_thread_init(), and so may nest. */
static pthread_mutex_t locks[PAPI_NUM_LOCK];

/* One for each tag, from its first use. They change under PAPI's lock. */
static struct {
	pthread_key_t key;
	_Atomic bool exists;
} slots[PAPI_NUM_TLS];

static void make_locks(void)
{
	pthread_mutexattr_t recursive;

	pthread_mutexattr_init(&recursive);
	pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
	for (int lock = 0; lock < PAPI_NUM_LOCK; lock++)
		pthread_mutex_init(&locks[lock], &recursive);
	pthread_mutexattr_destroy(&recursive);
}

static pthread_mutex_t *mutex_of(int lock)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, make_locks);
	return &locks[lock];
}

int PAPI_lock(int lock)
{
	if (lock < 0 || lock >= PAPI_NUM_LOCK)
		return upmc_papi_fail(PAPI_EINVAL);
	if (pthread_mutex_lock(mutex_of(lock)))
		return upmc_papi_fail(PAPI_ESYS);
	return PAPI_OK;
}

int PAPI_unlock(int lock)
{
	if (lock < 0 || lock >= PAPI_NUM_LOCK)
		return upmc_papi_fail(PAPI_EINVAL);
	if (pthread_mutex_unlock(mutex_of(lock)))
		return upmc_papi_fail(PAPI_EMISC);
	return PAPI_OK;
}

void upmc_papi_forget_thread_data(void)
{
	upmc_papi_lock();
	for (int tag = 0; tag < PAPI_NUM_TLS; tag++)
		if (slots[tag].exists)
			pthread_setspecific(slots[tag].key, NULL);
	upmc_papi_unlock();
}

void upmc_papi_forget_all_thread_data(void)
{
	upmc_papi_lock();
	for (int tag = 0; tag < PAPI_NUM_TLS; tag++) {
		if (slots[tag].exists)
			pthread_key_delete(slots[tag].key);
		slots[tag].exists = false;
	}
	upmc_papi_unlock();
}

/* Checks @tag, and sees that it has a key. Programs call this while they count, so it is quick. */
static int prepare(int tag)
{
	if (!upmc_papi_is_ready())
		return upmc_papi_fail(PAPI_ENOINIT);
	if (tag < 0 || tag >= PAPI_NUM_TLS)
		return upmc_papi_fail(PAPI_EINVAL);
	if (slots[tag].exists)
		return PAPI_OK;
	upmc_papi_lock();
	if (!slots[tag].exists)
		slots[tag].exists = pthread_key_create(&slots[tag].key, NULL) == 0;
	upmc_papi_unlock();
	if (!slots[tag].exists)
		return upmc_papi_fail(PAPI_ENOMEM);
	return PAPI_OK;
}

int PAPI_get_thr_specific(int tag, void **data)
{
	int status = prepare(tag & ~PAPI_TLS_ALL_THREADS);

	if (status)
		return status;
	if (tag & PAPI_TLS_ALL_THREADS)
		return upmc_papi_refuse("upmc keeps no list of the threads");
	*data = pthread_getspecific(slots[tag].key);
	return PAPI_OK;
}

int PAPI_set_thr_specific(int tag, void *data)
{
	int status = prepare(tag);

	if (status)
		return status;
	if (pthread_setspecific(slots[tag].key, data))
		return upmc_papi_fail(PAPI_ENOMEM);
	return PAPI_OK;
}
