// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What an event list means, for callers that do not open it. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "events/resolve.h"
#include "set/error.h"

int upmc_events_split(const char *events, char ***names)
{
	struct upmc_event_list *list;
	size_t size = 0;
	char *text;
	int ret;

	*names = NULL;
	ret = upmc_event_list_parse(&list, events, UPMC_EVENT_USER);
	if (ret)
		return ret;

	for (unsigned int i = 0; i < list->nr; i++)
		size += strlen(list->events[i].name) + 1;
	*names = calloc(1, (list->nr + 1) * sizeof(**names) + size);
	if (*names) {
		text = (char *)(*names + list->nr + 1);
		for (unsigned int i = 0; i < list->nr; i++) {
			(*names)[i] = text;
			text = stpcpy(text, list->events[i].name) + 1;
		}
	}
	ret = *names ? (int)list->nr : upmc_no_memory();
	upmc_event_list_free(list);
	return ret;
}

int upmc_event_encode(const char *event, struct upmc_encoding *encoding)
{
	const struct upmc_event *first;
	struct upmc_event_list *list;
	int err;

	if (encoding->size < sizeof(*encoding))
		return upmc_fail(-EINVAL, "set the size of struct upmc_encoding first");
	err = upmc_event_list_parse(&list, event, 0);
	if (err)
		return err;

	first = &list->events[0];
	if (list->nr == 1) {
		memset(&encoding->type, 0, encoding->size - offsetof(struct upmc_encoding, type));
		encoding->type = first->perf.type;
		encoding->config = first->perf.config;
		encoding->config1 = first->perf.config1;
		encoding->config2 = first->perf.config2;
		encoding->levels = first->abi.flags & UPMC_BOTH_LEVELS;
		encoding->counters = first->abi.counters;
		encoding->perf_only = first->perf_only;
		snprintf(encoding->resolved, sizeof(encoding->resolved), "%s", first->resolved);
	} else {
		err = upmc_fail(-EINVAL, "expected one event, not a list of %u", list->nr);
	}
	upmc_event_list_free(list);
	return err;
}
