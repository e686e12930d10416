// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdio.h>
#include <string.h>

#include <papi.h>
#include <upmc/events.h>

#include "papi/place.h"

struct papi_place upmc_papi_place_of(const char *name)
{
	const char *table_end = strstr(name, "::");
	char copy[PAPI_HUGE_STR_LEN], *mask = copy;
	struct papi_place place = { .mask = -1 };

	if (table_end)
		name = table_end + strlen("::");
	snprintf(copy, sizeof(copy), "%s", name);
	place.event = upmc_catalog_find(strsep(&mask, ":"));
	if (place.event >= 0 && mask)
		place.mask = upmc_catalog_find_mask(place.event, mask);
	return place;
}
