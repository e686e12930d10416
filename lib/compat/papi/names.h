/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* PAPI's codes for events. */
#ifndef UPMC_COMPAT_PAPI_NAMES_H
#define UPMC_COMPAT_PAPI_NAMES_H

/* Gives the name of a preset, or of an event that has been given a code; or NULL. */
const char *upmc_papi_name(int code);

#endif /* UPMC_COMPAT_PAPI_NAMES_H */
