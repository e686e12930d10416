// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What an event list means, for callers that do not open it. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "events/resolve.h"
#include "base/error.h"
#include "base/sized.h"

/* Makes an array that ends with NULL, and is followed by the names in the same allocation. */
static char **copy_names(const struct upmc_event_list *list)
{
	size_t size = (list->nr + 1) * sizeof(char *);
	char **names, *text;

	for (unsigned int i = 0; i < list->nr; i++)
		size += strlen(list->events[i].name) + 1;
	names = calloc(1, size);
	if (!names)
		return NULL;
	text = (char *)&names[list->nr + 1];
	for (unsigned int i = 0; i < list->nr; i++) {
		names[i] = text;
		text = stpcpy(text, list->events[i].name) + 1;
	}
	return names;
}

int upmc_events_split(const char *events, char ***names)
{
	struct upmc_event_list *list;
	int err, nr;

	*names = NULL;
	err = upmc_event_list_parse(&list, events, UPMC_EVENT_USER);
	if (err)
		return err;
	nr = (int)list->nr;
	*names = copy_names(list);
	upmc_event_list_free(list);
	if (!*names)
		return upmc_no_memory();
	return nr;
}

static int encode(const struct upmc_event *event, struct upmc_encoding *encoding)
{
	struct upmc_encoding ours = {
		.type = event->perf.type,
		.config = event->perf.config,
		.config1 = event->perf.config1,
		.config2 = event->perf.config2,
		.levels = event->abi.flags & UPMC_BOTH_LEVELS,
		.counters = event->abi.counters,
		.perf_only = event->perf_only,
	};

	snprintf(ours.resolved, sizeof(ours.resolved), "%s", event->resolved);
	return upmc_sized_out(encoding, &ours, sizeof(ours), "upmc_encoding");
}

int upmc_event_encode(const char *event, struct upmc_encoding *encoding)
{
	struct upmc_event_list *list;
	int err;

	err = upmc_event_list_parse(&list, event, 0);
	if (err)
		return err;
	if (list->nr == 1)
		err = encode(&list->events[0], encoding);
	else
		err = upmc_fail(-EINVAL, "expected one event, not a list of %u", list->nr);
	upmc_event_list_free(list);
	return err;
}
