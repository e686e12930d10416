// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The table that leads from a handle to its event set. */
#include "papi/set.h"

struct papi_set *upmc_papi_sets[MAX_SETS];
int upmc_papi_nr_handles;

bool upmc_papi_give_handle(struct papi_set *set, int *handle)
{
	int unused = 0;

	while (papi_set_at(unused))
		unused++;
	if (unused == MAX_SETS)
		return false;
	__atomic_store_n(&upmc_papi_sets[unused], set, __ATOMIC_RELEASE);
	if (unused == upmc_papi_nr_handles)
		upmc_papi_nr_handles++;
	*handle = unused;
	return true;
}

void upmc_papi_free_handle(int handle)
{
	__atomic_store_n(&upmc_papi_sets[handle], NULL, __ATOMIC_RELEASE);
}
