/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* From one name to one event. */
#ifndef UPMC_EVENTS_RESOLVE_H
#define UPMC_EVENTS_RESOLVE_H

#include <stdbool.h>
#include <stddef.h>

#include <upmc/events.h>

#include "events/event.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

#define UPMC_BOTH_LEVELS (UPMC_EVENT_USER | UPMC_EVENT_KERNEL)
#define UPMC_ONLY_PERF_KNOWS "only perf knows its selector on this CPU"

/* An event that has the same name on every machine. */
struct upmc_builtin {
	const char *name;
	const char *alias;
	enum upmc_event_kind kind;
	uint32_t config;
	const char *resolved; /* NULL for cache events */
	const char *description;
};

extern const struct upmc_builtin upmc_builtins[], upmc_cache_events[];
extern const unsigned int upmc_nr_builtins, upmc_nr_cache_events;

/*
 * A resolver takes a name in lower case without its final :u or :k, and fills in an event that
 * has only its name and those levels. It may change @name's letter case into the usual one.
 *
 * The first four touch neither libpfm4 nor a file. For a name that is not of their kind they
 * return UPMC_NOT_MINE, and set no message.
 */
#define UPMC_NOT_MINE 1
int upmc_resolve_raw(struct upmc_event *event, char *name);
int upmc_resolve_builtin(struct upmc_event *event, char *name);
int upmc_resolve_cache(struct upmc_event *event, char *name);
int upmc_resolve_fixed(struct upmc_event *event, char *name); /* any of those three */
int upmc_resolve_terms(struct upmc_event *event, const char *name); /* cpu/event=0xc2/ */
int upmc_resolve_named(struct upmc_event *event, char *name); /* by the catalogue */

/* Resolves an event that the kernel lists for the caller's core. */
int upmc_resolve_sysfs(struct upmc_event *event, const char *name);

/* Resolves a vendor event with the masks and modifiers in @parts, which ends with NULL. */
int upmc_resolve_vendor(struct upmc_event *event, unsigned int index, char *const *parts);

/* Sets @event->resolved. */
int upmc_event_describe(struct upmc_event *event, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* Checks the selector in @event->perf, and works out whether and where the module may count it. */
int upmc_selector_apply(struct upmc_event *event);

/* Does that, and describes @event as the selector that @origin, which may be "", stands for. */
int upmc_selector_adopt(struct upmc_event *event, const char *origin);

/* Gives a field of the selector as sysfs would, for a machine without a perf driver; or NULL. */
const char *upmc_selector_format(const char *term);

#endif /* UPMC_EVENTS_RESOLVE_H */
