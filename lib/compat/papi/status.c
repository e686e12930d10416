// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* PAPI's statuses: their words, and the latest of each thread. */
#include <errno.h>
#include <stdio.h>

#include <upmc.h>

#include "base/error.h"
#include "papi/status.h"

char *PAPI_strerror(int code)
{
	static char *const texts[] = {
		[-PAPI_OK] = "Success",
		[-PAPI_EINVAL] = "An argument is not valid",
		[-PAPI_ENOMEM] = "Out of memory",
		[-PAPI_ESYS] = "A system call failed",
		[-PAPI_ECMP] = "The component cannot do this",
		[-PAPI_ECLOST] = "The counters were lost",
		[-PAPI_EBUG] = "Internal error",
		[-PAPI_ENOEVNT] = "No such event, or none is being counted",
		[-PAPI_ECNFLCT] = "No counter is free for an event",
		[-PAPI_ENOTRUN] = "The events are not being counted",
		[-PAPI_EISRUN] = "The events are being counted",
		[-PAPI_ENOEVST] = "No such event set",
		[-PAPI_ENOTPRESET] = "The event is no preset",
		[-PAPI_ENOCNTR] = "This machine has no counters",
		[-PAPI_EMISC] = "The call is out of order",
		[-PAPI_EPERM] = "Permission denied",
		[-PAPI_ENOINIT] = "Not initialised",
		[-PAPI_ENOCMP] = "No such component",
		[-PAPI_ENOSUPP] = "Not supported",
		[-PAPI_ENOIMPL] = "Not implemented",
		[-PAPI_EBUF] = "A buffer is too small",
		[-PAPI_EINVAL_DOM] = "The mode cannot be counted",
		[-PAPI_EATTR] = "An event has a bad attribute",
		[-PAPI_ECOUNT] = "Too many events",
		[-PAPI_ECOMBO] = "The features do not go together",
		[-PAPI_ECMP_DISABLED] = "The component is disabled",
		[-PAPI_EDELAY_INIT] = "The component is not initialised yet",
		[-PAPI_EMULPASS] = "The event needs several passes",
	};

	if (code > PAPI_OK || code < PAPI_EMULPASS)
		return NULL;
	return texts[-code];
}

static __thread int last_status;
static __thread bool has_cause;

void upmc_papi_note_status(int status, bool with_cause)
{
	last_status = status;
	has_cause = with_cause;
}

int upmc_papi_refuse(const char *cause)
{
	upmc_set_errmsg("%s", cause);
	return upmc_papi_fail_with_cause(PAPI_ENOSUPP);
}

int upmc_papi_fail_for(int err)
{
	switch (err) {
	case -ESTALE:
		return upmc_papi_fail_with_cause(PAPI_ECLOST);
	case -EBUSY:
	case -ENOSPC:
		return upmc_papi_fail_with_cause(PAPI_ECNFLCT);
	case -E2BIG:
		return upmc_papi_fail(PAPI_ECNFLCT);
	case -EACCES:
	case -EPERM:
		return upmc_papi_fail_with_cause(PAPI_EPERM);
	case -ENOENT:
	case -ENODEV:
	case -EINVAL:
	case -EOPNOTSUPP:
		return upmc_papi_fail_with_cause(PAPI_ENOEVNT);
	case -EDOM:
	case -ENODATA:
		return upmc_papi_fail(PAPI_ENOEVNT);
	case -ENOMEM:
		return upmc_papi_fail(PAPI_ENOMEM);
	default:
		return upmc_papi_fail_with_cause(PAPI_ESYS);
	}
}

void PAPI_perror(const char *prefix)
{
	bool prefixed = prefix && *prefix;

	fprintf(stderr, "%s%s%s%s%s\n", prefixed ? prefix : "", prefixed ? ": " : "",
		PAPI_strerror(last_status), has_cause ? ": " : "", has_cause ? upmc_errmsg() : "");
}
