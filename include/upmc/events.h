/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Event lists, and the catalogue of this machine's events. */
#ifndef UPMC_EVENTS_H
#define UPMC_EVENTS_H

#include <upmc.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define UPMC_MAX_LIST_BYTES 4096
#define UPMC_MAX_MASKS 32

/**
 * upmc_events_split() - check an event list and split it into clean names
 * @events: a list as upmc_open() takes it
 * @names: receives a NULL-terminated array, or NULL on failure; one free() releases it all
 *
 * The names are those that upmc_event_name() would give, and each is itself a valid list. Only
 * opening a set shows whether this CPU can count them.
 *
 * Return: their number, 1 to UPMC_MAX_EVENTS, or -ENOENT, -EOPNOTSUPP, -E2BIG or -EINVAL.
 */
int upmc_events_split(const char *events, char ***names);

/**
 * upmc_default_events() - give the events that benchmarks and regions count by default
 * @n: 1 for cycles alone, or 2 for cycles and instructions
 *
 * They count user mode, except on a PMU that cannot tell the modes apart, such as a Cortex-A9's.
 *
 * Return: "cycles,instructions", or on such a PMU "cycles:uk,instructions:uk". If @n is 1, the list
 * has only its first name.
 */
const char *upmc_default_events(unsigned int n);

/**
 * struct upmc_encoding - what one event name means on this machine
 * @size: sizeof(struct upmc_encoding); the rest is output
 * @type: as in struct perf_event_attr, like the three configs; 0 for "ticks"
 * @config: for PERF_TYPE_RAW, the selector that the module programs too
 * @config1: an extra register's value, or 0
 * @config2: likewise
 * @levels: UPMC_EVENT_USER for :u and UPMC_EVENT_KERNEL for :k, or 0 for a name with neither
 * @counters: a mask of the general counters that the module may use for it, or 0 for all
 * @perf_only: why the module cannot program this hardware event, or NULL; a constant
 * @resolved: what upmc_event_resolved() would give, cut to fit
 */
struct upmc_encoding {
	uint32_t size;
	uint32_t type;
	uint64_t config;
	uint64_t config1;
	uint64_t config2;
	uint32_t levels;
	uint32_t counters;
	const char *perf_only;
	char resolved[256];
};

/**
 * upmc_event_encode() - resolve one event without opening it
 * @event: a list of one event
 * @encoding: receives its meaning; set its size first
 *
 * Return: 0, or an error of upmc_events_split().
 */
int upmc_event_encode(const char *event, struct upmc_encoding *encoding);

/**
 * upmc_event_overlaps() - tell whether two pieces of code can share their counts of an event
 * @event: a list of one event
 *
 * A core runs a loop's own instructions beside those of its body. So the cycles, stalls, slots and
 * time of an empty loop must not be subtracted from a full one's, while its instructions may be.
 *
 * Return: false for an event that is known to count things that a program does, else true.
 */
bool upmc_event_overlaps(const char *event);

/**
 * struct upmc_pmu_info - a PMU of the CPU's cores, as perf's driver describes it
 * @size: sizeof(struct upmc_pmu_info); the rest is output
 * @type: its number in struct perf_event_attr
 * @name: its name in sysfs and in "NAME/event=.../"
 * @cpus: the CPUs that it counts on, such as "0-3,6", or "" for all
 */
struct upmc_pmu_info {
	uint32_t size;
	uint32_t type;
	char name[64];
	char cpus[256];
};

/**
 * upmc_core_pmu() - describe one of the core PMUs that perf drives; there is one per core type
 * @index: from 0
 * @pmu: receives the description; set its size first
 *
 * Return: 0, -ENOENT past the last one, or -EINVAL for a bad size.
 */
int upmc_core_pmu(unsigned int index, struct upmc_pmu_info *pmu);

enum upmc_event_kind {
	UPMC_KIND_GENERIC = 0, /* perf's portable hardware events */
	UPMC_KIND_TIMER = 1, /* "ticks" */
	UPMC_KIND_SOFTWARE = 2, /* counted by the kernel */
	UPMC_KIND_CACHE = 3, /* perf's portable cache events */
	UPMC_KIND_VENDOR = 4, /* from libpfm4's table for this CPU */
	UPMC_KIND_SYSFS = 5, /* from sysfs or perf's tables, where libpfm4's lacks it */
};

/**
 * struct upmc_event_info - an event of the catalogue
 * @name: its usual spelling
 * @alias: another name for it, or NULL
 * @description: one or more sentences
 * @code: the event's number without masks; perf's config unless it is a vendor event
 * @kind: an &enum upmc_event_kind
 * @nr_masks: how many unit masks it has
 * @pfm_index: what libpfm4's pfm_find_event() gives for a vendor event, else -1
 *
 * The library owns it for the life of the process, and may add fields at its end.
 */
struct upmc_event_info {
	const char *name;
	const char *alias;
	const char *description;
	uint64_t code;
	uint32_t kind;
	uint32_t nr_masks;
	int32_t pfm_index;
};

/**
 * struct upmc_mask_info - a unit mask of a vendor event
 * @name: its usual spelling
 * @description: one or more sentences
 * @code: its value in libpfm4's table
 * @is_default: non-zero if the event uses it when it is given no mask
 *
 * The library owns it for the life of the process, and may add fields at its end.
 */
struct upmc_mask_info {
	const char *name;
	const char *description;
	uint64_t code;
	uint32_t is_default;
};

/**
 * upmc_catalog_size() - count the events that have a name on this machine
 *
 * An event is an index below this number, and a mask is an index within its event. The first
 * call of any catalogue function loads libpfm4 and reads sysfs. The catalogue has names
 * that this CPU may not count; opening one of those gives -EOPNOTSUPP.
 *
 * Return: their number, or -ENOMEM.
 */
int upmc_catalog_size(void);

/**
 * upmc_catalog_table() - name the vendor table in the catalogue
 *
 * Return: libpfm4's name for it, such as "skl", or NULL if it has none for this CPU.
 */
const char *upmc_catalog_table(void);

/**
 * upmc_catalog_event() - describe an event
 * @event: its index
 *
 * Return: the description, or NULL past the end.
 */
const struct upmc_event_info *upmc_catalog_event(unsigned int event);

/**
 * upmc_catalog_find() - find an event by name
 * @name: without masks or modifiers, in any letter case
 *
 * Return: its index, or -ENOENT with the nearest name in upmc_errmsg().
 */
int upmc_catalog_find(const char *name);

/**
 * upmc_catalog_find_code() - find a vendor or sysfs event by its number
 * @code: as in &struct upmc_event_info
 *
 * Return: the index of the first event with that number, or -ENOENT.
 */
int upmc_catalog_find_code(uint64_t code);

/**
 * upmc_catalog_mask() - describe a unit mask
 * @event: the event's index
 * @mask: the mask's index
 *
 * Return: the description, or NULL past the end of either.
 */
const struct upmc_mask_info *upmc_catalog_mask(unsigned int event, unsigned int mask);

/**
 * upmc_catalog_find_mask() - find a unit mask by name
 * @event: the event's index
 * @name: in any letter case
 *
 * Return: its index, -ENOENT with the nearest name in upmc_errmsg(), or -EINVAL for a bad @event.
 */
int upmc_catalog_find_mask(unsigned int event, const char *name);

/**
 * upmc_catalog_find_mask_code() - find a unit mask by its value
 * @event: the event's index
 * @code: as in &struct upmc_mask_info
 *
 * Return: the index of the first mask with that value, -ENOENT, or -EINVAL for a bad @event.
 */
int upmc_catalog_find_mask_code(unsigned int event, uint64_t code);

/**
 * upmc_catalog_spell() - write an event with its masks as an item of an event list
 * @text: receives the item, or NULL on failure; the caller frees it
 * @event: the event's index
 * @masks: indices of its masks
 * @nr_masks: 0 to UPMC_MAX_MASKS
 *
 * Return: 0, -EINVAL for a bad index, -E2BIG for too many masks, or -ENOMEM.
 */
int upmc_catalog_spell(char **text, unsigned int event, const unsigned int *masks,
		       unsigned int nr_masks);

/**
 * upmc_catalog_open() - open a set of one event with its masks
 * @set: receives the set, or NULL on failure
 * @event: the event's index
 * @masks: indices of its masks
 * @nr_masks: 0 to UPMC_MAX_MASKS
 * @opts: as for upmc_open()
 *
 * Return: 0, or an error of upmc_catalog_spell() or upmc_open().
 */
int upmc_catalog_open(struct upmc_set **set, unsigned int event, const unsigned int *masks,
		      unsigned int nr_masks, const struct upmc_opts *opts);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* UPMC_EVENTS_H */
