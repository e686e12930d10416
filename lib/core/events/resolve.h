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

/* For a character in lower case. */
static inline bool upmc_is_word_character(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '-' || c == '_';
}

static inline char upmc_lower(char c)
{
	if (c >= 'A' && c <= 'Z')
		return (char)(c - 'A' + 'a');
	return c;
}

static inline void upmc_lower_all(char *text)
{
	for (; *text; text++)
		*text = upmc_lower(*text);
}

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
 * A resolver fills in an event that so far has only its name, and the levels of a final :u or :k.
 * The names that these functions take are clean, and without that ending.
 */

/* raw.c: a selector in hexadecimal, as in r01c2. */
bool upmc_is_raw(const char *name);
int upmc_parse_raw(uint64_t *config, const char *name);
int upmc_resolve_raw(struct upmc_event *event, const char *name);

/* builtin.c: generic, software, timer and cache events. These need neither libpfm4 nor a file. */
const struct upmc_builtin *upmc_find_builtin(const char *name);
int upmc_resolve_builtin(struct upmc_event *event, const struct upmc_builtin *builtin);
/* Gives @name the letter case of @builtin's, unless it is an alias. */
void upmc_respell_builtin(char *name, const struct upmc_builtin *builtin);

/* cache.c */
const struct upmc_builtin *upmc_find_cache_event(const char *name);
/* The same for the name of a cache alone, such as "llc", by which perf means its loads. */
const struct upmc_builtin *upmc_find_whole_cache(const char *name);
/* The same for libpfm4's PERF_COUNT_HW_CACHE_ names, whose operation and result are in @parts. */
const struct upmc_builtin *upmc_find_pfm_cache_event(const char *name, char *const *parts);
int upmc_resolve_cache(struct upmc_event *event, const struct upmc_builtin *cache);

/* slashes.c: a name such as cpu/event=0xc2/ or cycles/name=c/. */
int upmc_resolve_slashes(struct upmc_event *event, const char *name);

/* pmu_syntax.c: resolves what stands between the slashes. A @pmu_name of NULL is the caller's core. */
int upmc_resolve_terms(struct upmc_event *event, const char *pmu_name, const char *terms);

/* named.c: a name with masks and modifiers. It may give @name the catalogue's letter case. */
int upmc_resolve_named(struct upmc_event *event, char *name);

/*
 * by_table.c: resolves @base and @parts, which ends with NULL, by perf's table or by our
 * corrections to @pfm_table, which may be NULL. If neither has the event, it succeeds and *@found
 * is false.
 */
int upmc_resolve_by_table(struct upmc_event *event, const char *pfm_table, const char *base,
			  char *const *parts, bool *found);
/* Whether perf's table has the event @base with the first @nr_masks of @masks. */
bool upmc_table_has(const char *base, char *const *masks, size_t nr_masks);

/* foreign.c: fails for a name that is perf's or the tool's, but no event of a set. Else gives 0. */
int upmc_refuse_foreign(const char *name);
int upmc_refuse_scaled(const char *name);

/*
 * corrections.c: gives the right terms for a name, in perf's spelling, that libpfm4's @table has
 * wrong. They are empty if only perf's tables know them, and NULL if libpfm4 is right.
 */
const char *upmc_pfm_correction(const char *table, const char *name);

/* vendor.c: resolves an entry of libpfm4's @table with the masks and modifiers in @parts. */
struct upmc_entry;
int upmc_resolve_vendor(struct upmc_event *event, const char *table, const struct upmc_entry *entry,
			char *const *parts);

/*
 * levels.c: returns the levels of perf's :u, :k and :uk, or of the same letters after cpu/.../, in
 * the name that ends at *@end. Moves *@end back to before them.
 */
uint32_t upmc_take_levels(const char *name, char **end);

/* event.c: sets @event->resolved. */
int upmc_event_describe(struct upmc_event *event, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/*
 * selector.c: checks the selector in @event->perf, and works out whether the module may count it,
 * and on which counters. If the model's table names those, they are in @event->abi.counters before.
 */
int upmc_selector_apply(struct upmc_event *event);

/* Describes @event by its selector and by its @origin, which may be "". */
int upmc_selector_describe(struct upmc_event *event, const char *origin);

#endif /* UPMC_EVENTS_RESOLVE_H */
