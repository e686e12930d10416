/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * The event sets that the rates and PAPI 5's counters make behind the program's back. Each kind
 * keeps its @handle in a thread-local variable, which starts as PAPI_NULL.
 */
#ifndef UPMC_COMPAT_PAPI_IMPLICIT_H
#define UPMC_COMPAT_PAPI_IMPLICIT_H

/* Initialises PAPI, and makes and starts a set. Returns a status. */
int upmc_papi_start_implicit(int *handle, const int *codes, int nr);

/* Gives the number of its events, or 0 if it does not run, as after a shutdown or a fork. */
int upmc_papi_nr_implicit(const int *handle);

/* Stops a set that runs, as PAPI_stop() does, and destroys it. */
int upmc_papi_stop_implicit(int *handle, long long *values);

#endif /* UPMC_COMPAT_PAPI_IMPLICIT_H */
