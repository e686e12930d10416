/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* PAPI's codes for events. */
#ifndef UPMC_COMPAT_PAPI_NAMES_H
#define UPMC_COMPAT_PAPI_NAMES_H

#include <stdbool.h>

/* Gives the name of a preset, or of an event that has been given a code; or NULL. */
const char *upmc_papi_name(int code);

/* Gives an event its code, whether or not it is complete or can be counted. Returns a status. */
int upmc_papi_native_code(const char *name, int *code);

/* Whether this CPU can count a code that has a name. */
bool upmc_papi_can_count(int code);

#endif /* UPMC_COMPAT_PAPI_NAMES_H */
