/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* How the calls fail. */
#ifndef UPMC_COMPAT_PAPI_STATUS_H
#define UPMC_COMPAT_PAPI_STATUS_H

#include <stdbool.h>

#include <papi.h>

/* Notes a status for PAPI_perror(), which adds upmc_errmsg() if that is its cause. */
void upmc_papi_note_status(int status, bool with_cause);

static inline int upmc_papi_fail(int status)
{
	upmc_papi_note_status(status, false);
	return status;
}

static inline int upmc_papi_fail_with_cause(int status)
{
	upmc_papi_note_status(status, true);
	return status;
}

#define PAPI_NO_TIMER "upmc neither samples nor takes turns on the counters, and so has no timer"

/* Notes and returns PAPI_ENOSUPP, for a feature of PAPI's that upmc lacks. */
int upmc_papi_refuse(const char *cause);

/* Notes and returns the status for a negative errno of upmc's. */
int upmc_papi_fail_for(int err);

/* The same, but 0 gives PAPI_OK. */
static inline int upmc_papi_status_of(int err)
{
	if (err)
		return upmc_papi_fail_for(err);
	return PAPI_OK;
}

#endif /* UPMC_COMPAT_PAPI_STATUS_H */
