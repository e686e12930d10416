// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include "base/shield.h"
#include "papi/state.h"

_Atomic int upmc_papi_level;
_Atomic int upmc_papi_default_domain = PAPI_DOM_USER;
PAPI_debug_option_t upmc_papi_debug;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static __thread unsigned int depth;

void upmc_papi_lock(void)
{
	depth++;
	if (depth == 1)
		upmc_mutex_lock(&lock);
}

void upmc_papi_unlock(void)
{
	depth--;
	if (depth == 0)
		upmc_mutex_unlock(&lock);
}
