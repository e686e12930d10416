/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* How the calls fail. Each of these notes a status for PAPI_perror(), and returns it. */
#ifndef UPMC_COMPAT_PAPI_STATUS_H
#define UPMC_COMPAT_PAPI_STATUS_H

#include <papi.h>

int upmc_papi_fail(int status);

/* The same, with upmc_errmsg() as its cause. */
int upmc_papi_fail_as(int status);

/* Chooses the status for a negative errno of upmc's. */
int upmc_papi_fail_for(int err);

#endif /* UPMC_COMPAT_PAPI_STATUS_H */
