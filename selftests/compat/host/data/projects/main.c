// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Says whose PAPI it has. With upmc's, it also counts something. */
#include <papi.h>
#include <papiStdEventDefs.h>
#include <stdio.h>
#include <string.h>

int main(void)
{
	int set = PAPI_NULL;
	long long ticks = 0;

	if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT)
		return 1;
	if (strstr(PAPI_get_component_info(0)->description, "upmc")) {
		if (PAPI_create_eventset(&set) || PAPI_add_named_event(set, "ticks") ||
		    PAPI_start(set) || PAPI_stop(set, &ticks) || ticks < 0)
			return 1;
		printf("upmc's library, ");
	} else {
		printf("PAPI's library, ");
	}
#ifdef UPMC_COMPAT_PAPI_H
	puts("upmc's header");
#else
	puts("PAPI's header");
#endif
	return 0;
}
