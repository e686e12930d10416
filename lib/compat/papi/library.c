// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* PAPI's initialisation, and its threads. */
#include <pthread.h>
#include <stdatomic.h>

#include "papi/hardware.h"
#include "papi/set.h"
#include "papi/state.h"
#include "papi/status.h"
#include "papi/thread_data.h"

static unsigned long (*_Atomic thread_id)(void);

static void in_child(void)
{
	upmc_papi_disown_counters();
	upmc_papi_unlock();
}

/*
 * fork() must take our lock before the core's, and it runs the handlers that were registered last
 * first. So this opens a set, which makes the core register its handlers, before it registers ours.
 */
static void handle_fork(void)
{
	struct upmc_set *set;

	upmc_open(&set, "ticks", NULL);
	upmc_close(set);
	pthread_atfork(upmc_papi_lock, upmc_papi_unlock, in_child);
}

int PAPI_library_init(int version)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	if (PAPI_VERSION_MAJOR(version) != PAPI_VERSION_MAJOR(PAPI_VERSION) || version & 0xffff)
		return upmc_papi_fail(PAPI_EINVAL);
	pthread_once(&once, handle_fork);
	/* It may have to measure the clock, which must not happen while the program counts. */
	upmc_papi_max_mhz();
	upmc_papi_level |= PAPI_LOW_LEVEL_INITED;
	return version;
}

int PAPI_is_initialized(void)
{
	return upmc_papi_level;
}

void PAPI_shutdown(void)
{
	upmc_papi_destroy_sets();
	thread_id = NULL;
	upmc_papi_forget_all_thread_data();
	upmc_papi_level = PAPI_NOT_INITED;
}

int PAPI_thread_init(unsigned long (*id)(void))
{
	if (!upmc_papi_is_ready())
		return upmc_papi_fail(PAPI_ENOINIT);
	thread_id = id;
	upmc_papi_level |= PAPI_THREAD_LEVEL_INITED;
	return PAPI_OK;
}

unsigned long PAPI_thread_id(void)
{
	unsigned long (*id)(void) = thread_id;

	if (!id)
		return (unsigned long)upmc_papi_fail(PAPI_EMISC);
	return id();
}

int PAPI_register_thread(void)
{
	if (!upmc_papi_is_ready())
		return upmc_papi_fail(PAPI_ENOINIT);
	return PAPI_OK;
}

int PAPI_unregister_thread(void)
{
	if (!upmc_papi_is_ready())
		return upmc_papi_fail(PAPI_EMISC);
	upmc_papi_free_counters();
	upmc_papi_forget_thread_data();
	return PAPI_OK;
}
