// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* PAPI's initialisation, its threads and its clocks. */
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include <upmc/ticks.h>

#include "base/clock.h"
#include "papi/group.h"
#include "papi/set.h"
#include "papi/state.h"
#include "papi/status.h"

static unsigned long (*_Atomic thread_id)(void);

/*
 * fork() must take our lock before the core's, and it runs the handlers that were registered last
 * first. So this opens a set, which makes the core register its handlers, before it registers ours.
 */
static void handle_fork(void)
{
	struct upmc_set *set;

	upmc_open(&set, "ticks", NULL);
	upmc_close(set);
	pthread_atfork(upmc_papi_lock, upmc_papi_unlock, upmc_papi_unlock);
}

int PAPI_library_init(int version)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	if (PAPI_VERSION_MAJOR(version) != PAPI_VERSION_MAJOR(PAPI_VERSION) || version & 0xffff)
		return upmc_papi_fail(PAPI_EINVAL);
	pthread_once(&once, handle_fork);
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
	return PAPI_OK;
}

int PAPI_num_hwctrs(void)
{
	static const char event[] = "instructions,";
	static _Atomic int most;
	char list[UPMC_MAX_EVENTS * sizeof(event)] = "";
	struct papi_group trial = { .list = list };
	bool a_set_runs;
	int nr = 0;

	if (!upmc_papi_is_ready())
		return upmc_papi_fail(PAPI_ENOINIT);
	/* A running set would make the trial come out short, so an earlier answer is better. */
	a_set_runs = upmc_papi_free_counters();
	if (a_set_runs && most)
		return most;
	for (char *end = list; nr < UPMC_MAX_EVENTS; nr++) {
		end = stpcpy(end, event);
		if (upmc_papi_group_try(&trial))
			break;
	}
	most = nr;
	return nr;
}

int PAPI_num_cmp_hwctrs(int component)
{
	if (component)
		return upmc_papi_fail(PAPI_ENOCMP);
	return PAPI_num_hwctrs();
}

long long PAPI_get_real_cyc(void)
{
	return (long long)upmc_ticks_now();
}

long long PAPI_get_real_nsec(void)
{
	return (long long)upmc_clock_ns(CLOCK_REALTIME);
}

long long PAPI_get_real_usec(void)
{
	return PAPI_get_real_nsec() / 1000;
}

long long PAPI_get_virt_nsec(void)
{
	return (long long)upmc_clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

long long PAPI_get_virt_usec(void)
{
	return PAPI_get_virt_nsec() / 1000;
}
