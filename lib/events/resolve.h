/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* From one name to one event. */
#ifndef UPMC_EVENTS_RESOLVE_H
#define UPMC_EVENTS_RESOLVE_H

#include <stdbool.h>
#include <stddef.h>

#include "events/event.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/* What a resolver returns, without a message, for a name that is not of its kind. */
#define UPMC_NOT_MINE 1

/* An event that has one name and one meaning on every machine. */
struct upmc_builtin {
	const char *name;
	const char *alias;
	enum upmc_event_class class;
	uint32_t config;
	const char *description;
};

extern const struct upmc_builtin upmc_builtins[];
extern const unsigned int upmc_nr_builtins;

/*
 * Each takes a name in lower case without its :u and :k, and fills in a zeroed event whose name
 * and levels are set. It may change the letter case of @name into the usual one.
 */
int upmc_resolve_builtin(struct upmc_event *event, char *name);
int upmc_resolve_raw(struct upmc_event *event, char *name);

/* Makes @event the raw event @config of the core PMU. */
void upmc_event_set_raw(struct upmc_event *event, uint64_t config);

#endif /* UPMC_EVENTS_RESOLVE_H */
