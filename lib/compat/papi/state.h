/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What all of PAPI's low-level calls share: one lock, whether PAPI is initialised, and its defaults. */
#ifndef UPMC_COMPAT_PAPI_STATE_H
#define UPMC_COMPAT_PAPI_STATE_H

#include <stdbool.h>

#include <papi.h>

/* As PAPI_is_initialized() gives it. */
extern _Atomic int upmc_papi_level;

/* The domain of new sets. As in PAPI, it outlasts a shutdown. */
extern _Atomic int upmc_papi_default_domain;

/* It is only kept, as in a PAPI that is not built for debugging. */
extern PAPI_debug_option_t upmc_papi_debug;

static inline bool upmc_papi_is_ready(void)
{
	return upmc_papi_level != PAPI_NOT_INITED;
}

/* Guards the tables of event sets and of names, and each set except for its counts. It nests. */
void upmc_papi_lock(void);
void upmc_papi_unlock(void);

#endif /* UPMC_COMPAT_PAPI_STATE_H */
