// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The calls of PAPI's that sample or attach, which upmc leaves to perf. */
#include "papi/set.h"
#include "papi/status.h"

#define NO_SAMPLES "upmc counts, and does not sample; use \"perf record\""

static int refuse(int handle, const char *cause)
{
	int status = upmc_papi_check_settable(papi_set_at(handle));

	if (status)
		return status;
	return upmc_papi_refuse(cause);
}

int PAPI_overflow(int handle, int code, int threshold, int flags, PAPI_overflow_handler_t handler)
{
	return refuse(handle, NO_SAMPLES);
}

int PAPI_profil(void *buffer, unsigned int size, vptr_t offset, unsigned int scale, int handle,
		int code, int threshold, int flags)
{
	return refuse(handle, NO_SAMPLES);
}

int PAPI_sprofil(PAPI_sprofil_t *buffers, int nr, int handle, int code, int threshold, int flags)
{
	return refuse(handle, NO_SAMPLES);
}

/* No handler is ever called, so no @events are valid. */
int PAPI_get_overflow_event_index(int handle, long long events, int *positions, int *nr)
{
	return upmc_papi_fail(PAPI_EINVAL);
}

int PAPI_attach(int handle, unsigned long tid)
{
	return refuse(handle, "upmc does not attach to another thread; use \"perf stat\"");
}

/* This is PAPI's answer for a set that is not attached. */
int PAPI_detach(int handle)
{
	int status = upmc_papi_check_settable(papi_set_at(handle));

	if (status)
		return status;
	return upmc_papi_fail(PAPI_EINVAL);
}
