// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A list is refused with a message, or each of its clean names is a list of that very name. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include <upmc/events.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *list = strndup((const char *)data, size), **names, **again;
	int nr = upmc_events_split(list, &names);

	assert(nr < 0 ? !names && *upmc_errmsg() : nr >= 1 && nr <= UPMC_MAX_EVENTS);
	for (int i = 0; i < nr; i++) {
		int nr_again = upmc_events_split(names[i], &again);

		assert(nr_again == 1 && !strcmp(again[0], names[i]));
		free(again);
	}
	free(names);
	free(list);
	return 0;
}
