/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * The high-level API of PAPI 7 on upmc: named regions, which each thread sets up on first use.
 * They count the events in PAPI_EVENTS, and are written at exit into papi_hl_output/.
 */
#ifndef UPMC_COMPAT_PAPI_H
#define UPMC_COMPAT_PAPI_H

#include <fpapi.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/**
 * PAPI_hl_region_begin() - enter a region, and make a record of it
 * @region: its name, which is copied
 *
 * Return: PAPI_OK, PAPI_EINVAL for NULL, or PAPI_ENOMEM. If the thread gets no counters, the
 * region is entered but not recorded, with PAPI_ECNFLCT, PAPI_EPERM, PAPI_ECLOST or PAPI_ESYS.
 */
int PAPI_hl_region_begin(const char *region);

/**
 * PAPI_hl_read() - add the counts since the innermost region's begin to its record
 * @region: that region's name; any other gets a warning and records nothing
 *
 * Return: PAPI_OK, PAPI_EMISC before the thread's first begin, PAPI_EINVAL for NULL,
 * PAPI_ENOMEM, or PAPI_ECLOST if the counters were lost since the region began.
 */
int PAPI_hl_read(const char *region);

/**
 * PAPI_hl_region_end() - leave the innermost region
 * @region: that region's name
 *
 * Return: PAPI_OK, PAPI_EMISC before the thread's first begin, PAPI_EINVAL for another name,
 * which changes nothing, or PAPI_ECLOST for a region that is left but not recorded.
 */
int PAPI_hl_region_end(const char *region);

/**
 * PAPI_hl_stop() - free the calling thread's counters until its next begin
 *
 * Return: PAPI_OK, or PAPI_ENOEVNT if they do not run.
 */
int PAPI_hl_stop(void);

/**
 * PAPI_strerror() - put a status into words
 * @code: the status
 *
 * Return: a constant, or NULL for a number that is no status.
 */
char *PAPI_strerror(int code);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* UPMC_COMPAT_PAPI_H */
