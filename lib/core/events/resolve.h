/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* From one name to one event. */
#ifndef UPMC_EVENTS_RESOLVE_H
#define UPMC_EVENTS_RESOLVE_H

#include <stdbool.h>
#include <stddef.h>

#include <upmc/events.h>

#include "base/macros.h"
#include "events/event.h"

#define UPMC_BOTH_LEVELS (UPMC_EVENT_USER | UPMC_EVENT_KERNEL)
#define UPMC_ONLY_PERF_KNOWS "only perf knows its selector on this CPU"
#define UPMC_OF_ONE_CORE_TYPE "it belongs to one of several core types"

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
 * The resolvers of raw, built-in and cache names touch neither libpfm4 nor a file. For a name that
 * is not of their kind they return UPMC_NO_MATCH, and set no message.
 */
#define UPMC_NO_MATCH 1
int upmc_resolve_raw(struct upmc_event *event, char *name);
int upmc_resolve_builtin(struct upmc_event *event, char *name);
int upmc_resolve_cache(struct upmc_event *event, char *name);
int upmc_resolve_fixed(struct upmc_event *event, char *name); /* any of those three */
int upmc_resolve_terms(struct upmc_event *event, const char *name); /* cpu/event=0xc2/ */
int upmc_resolve_named(struct upmc_event *event, char *name); /* by the catalogue */

/* Resolves terms, among them events that sysfs or the table lists, for the caller's core. */
int upmc_resolve_sysfs(struct upmc_event *event, const char *terms);

/* Resolves by perf's table, or by the corrections to @pfm_table unless that is NULL. Or UPMC_NO_MATCH. */
int upmc_resolve_tabled(struct upmc_event *event, const char *pfm_table, const char *base,
			char *const *parts);

/* Gives the right terms for a name, in perf's spelling, that libpfm4's @table has wrong; or NULL. */
const char *upmc_pfm_correction(const char *table, const char *name);

/* Gives libpfm4's and perf's names for a modifier of the selector or an extra register; or NULL. */
const char *const *upmc_find_modifier(const char *part);

/* Resolves libpfm4's PERF_COUNT_HW_CACHE_ names, whose operation and result are in @parts. */
int upmc_resolve_pfm_cache(struct upmc_event *event, const char *name, char *const *parts);

/* Resolves a vendor event with the masks and modifiers in @parts, which ends with NULL. */
int upmc_resolve_vendor(struct upmc_event *event, unsigned int index, char *const *parts);

/* Takes perf's :u, :k and :uk, or the same letters after cpu/.../, off the end of a name. */
uint32_t upmc_take_levels(const char *name, char **end);

/* Sets @event->resolved. */
int upmc_event_describe(struct upmc_event *event, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/*
 * Checks the selector in @event->perf, and works out whether and where the module may count it.
 * Counters that @event has already come from the model's table.
 */
int upmc_selector_apply(struct upmc_event *event);

/* Applies the selector, and describes @event by it and by its @origin, which may be "". */
int upmc_selector_adopt(struct upmc_event *event, const char *origin);

/* Gives a field of the selector as sysfs would, for a machine without a perf driver; or NULL. */
const char *upmc_selector_format(const char *term);

#endif /* UPMC_EVENTS_RESOLVE_H */
