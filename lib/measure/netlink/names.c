// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Names the events of other processes, of which the module keeps only the selectors. A name from
 * the catalogue is taken only if it encodes to the very same selector.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <upmc/events.h>

#include "netlink/family.h"

/* On every architecture a selector begins with these bits of the event's number. */
#define EVENT_BITS 0xff
#define NO_SELECTOR UINT64_MAX

struct spelling {
	unsigned int event;
	unsigned int nr_masks;
	unsigned int masks[UPMC_MAX_MASKS];
};

/* Gives NO_SELECTOR for a spelling that the module cannot have been given. */
static uint64_t selector_of(unsigned int event, const unsigned int *masks, unsigned int nr_masks)
{
	struct upmc_encoding encoding = { .size = sizeof(encoding) };
	char *text;
	int err;

	if (upmc_catalog_spell(&text, event, masks, nr_masks))
		return NO_SELECTOR;
	err = upmc_event_encode(text, &encoding);
	free(text);
	if (err || encoding.perf_only)
		return NO_SELECTOR;
	return encoding.config;
}

/* Looks for one mask that gives @config, or else for several that each give a part of it. */
static bool choose_masks(struct spelling *spelling, unsigned int nr_masks, uint64_t config)
{
	uint64_t covered = 0;

	for (unsigned int mask = 0; mask < nr_masks; mask++) {
		uint64_t selector = selector_of(spelling->event, &mask, 1);
		bool is_part = !(selector & ~config);
		bool adds_bits = selector & ~covered;

		if (selector == config) {
			spelling->masks[0] = mask;
			spelling->nr_masks = 1;
			return true;
		}
		if (is_part && adds_bits && spelling->nr_masks < UPMC_MAX_MASKS) {
			spelling->masks[spelling->nr_masks++] = mask;
			covered |= selector;
		}
	}
	return selector_of(spelling->event, spelling->masks, spelling->nr_masks) == config;
}

/* Returns a name for the caller to free, or NULL. */
static char *catalog_name(uint64_t config)
{
	int nr_events = upmc_catalog_size();

	for (int i = 0; i < nr_events; i++) {
		const struct upmc_event_info *info = upmc_catalog_event(i);
		struct spelling spelling = { .event = i };
		char *text;

		if (info->kind != UPMC_KIND_VENDOR && info->kind != UPMC_KIND_SYSFS)
			continue;
		if ((info->code & EVENT_BITS) != (config & EVENT_BITS))
			continue;
		if (!choose_masks(&spelling, info->nr_masks, config))
			continue;
		if (!upmc_catalog_spell(&text, i, spelling.masks, spelling.nr_masks))
			return text;
	}
	return NULL;
}

/* The catalogue has these too, but opening it would load libpfm4. */
static const char *generic_name(uint64_t config)
{
	static const char *const names[UPMC_NR_GENERIC] = {
		[UPMC_GENERIC_CYCLES] = "cycles",
		[UPMC_GENERIC_INSTRUCTIONS] = "instructions",
		[UPMC_GENERIC_CACHE_REFERENCES] = "cache-references",
		[UPMC_GENERIC_CACHE_MISSES] = "cache-misses",
		[UPMC_GENERIC_BRANCHES] = "branches",
		[UPMC_GENERIC_BRANCH_MISSES] = "branch-misses",
	};

	return config < UPMC_NR_GENERIC ? names[config] : "unknown";
}

static const char *mode_suffix(uint32_t flags)
{
	if (!(flags & UPMC_EVENT_KERNEL))
		return ":u";
	return flags & UPMC_EVENT_USER ? "" : ":k";
}

void upmc_name_event(struct upmc_named_event *event, uint64_t config, uint32_t flags)
{
	const char *suffix = mode_suffix(flags);
	char *name;

	/* A stream of notices tends to be about the same events, and the search is slow. */
	if (event->config == config && event->flags == flags)
		return;
	event->config = config;
	event->flags = flags;

	if (!(flags & UPMC_EVENT_RAW)) {
		snprintf(event->name, sizeof(event->name), "%s%s", generic_name(config), suffix);
		return;
	}
	name = catalog_name(config);
	if (name && strlen(name) + strlen(suffix) < sizeof(event->name))
		stpcpy(stpcpy(event->name, name), suffix);
	else
		snprintf(event->name, sizeof(event->name), "r%02" PRIx64 "%s", config, suffix);
	free(name);
}
