/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What the clients share that are built against both PAPIs. */
#ifndef UPMC_TEST_PAPI_SHOW_H
#define UPMC_TEST_PAPI_SHOW_H

#include <papi.h>
#include <stdio.h>
#include <stdlib.h>

#define SHOW(call) printf("%s: %lld\n", #call, (long long)(call))
#define SHOW_TEXT(text) printf("%s: %s\n", #text, text)
#define NO_SET 77

static inline void must(int status)
{
	if (status) {
		PAPI_perror("client");
		exit(2);
	}
}

static inline int set_of(const char *name)
{
	int set = PAPI_NULL;

	must(PAPI_create_eventset(&set));
	must(PAPI_add_named_event(set, name));
	return set;
}

static inline void discard(int set)
{
	must(PAPI_cleanup_eventset(set));
	must(PAPI_destroy_eventset(&set));
}

#endif /* UPMC_TEST_PAPI_SHOW_H */
