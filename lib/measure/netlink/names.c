// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Names the events of other processes, of which the module keeps only the selectors. A name from
 * the catalogue is taken only if it encodes to the very same selector.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "events/resolve.h"
#include "netlink/family.h"

/* On every architecture a selector begins with these bits of the event's number. */
#define EVENT_BITS 0xff
#define NO_SELECTOR UINT64_MAX

struct spelling {
	unsigned int event;
	unsigned int nr_masks;
	unsigned int masks[UPMC_MAX_MASKS];
};

static uint64_t selector_of(unsigned int event, const unsigned int *masks, unsigned int nr_masks)
{
	struct upmc_encoding encoding = { .size = sizeof(encoding) };
	char *text;
	int err = upmc_catalog_spell(&text, event, masks, nr_masks) ?:
			  upmc_event_encode(text, &encoding);

	free(text);
	return err || encoding.perf_only ? NO_SELECTOR : encoding.config;
}

/* Looks for one mask that gives @config, and gathers meanwhile those that give parts of it. */
static bool choose_masks(struct spelling *spelling, unsigned int nr_masks, uint64_t config)
{
	uint64_t covered = 0;

	for (unsigned int mask = 0; mask < nr_masks; mask++) {
		uint64_t selector = selector_of(spelling->event, &mask, 1);

		if (selector == config) {
			spelling->masks[0] = mask;
			spelling->nr_masks = 1;
			return true;
		}
		if (!(selector & ~config) && selector & ~covered &&
		    spelling->nr_masks < UPMC_MAX_MASKS) {
			spelling->masks[spelling->nr_masks++] = mask;
			covered |= selector;
		}
	}
	return selector_of(spelling->event, spelling->masks, spelling->nr_masks) == config;
}

/* Returns a name for the caller to free, or NULL. */
static char *catalog_name(uint64_t config)
{
	const struct upmc_event_info *info;
	char *text = NULL;

	for (unsigned int i = 0; !text && (info = upmc_catalog_event(i)); i++) {
		struct spelling spelling = { .event = i };

		if ((info->kind == UPMC_KIND_VENDOR || info->kind == UPMC_KIND_SYSFS) &&
		    !((info->code ^ config) & EVENT_BITS) &&
		    choose_masks(&spelling, info->nr_masks, config))
			upmc_catalog_spell(&text, i, spelling.masks, spelling.nr_masks);
	}
	return text;
}

static const char *generic_name(uint64_t config)
{
	for (unsigned int i = 0; i < upmc_nr_builtins; i++)
		if (upmc_builtins[i].kind == UPMC_KIND_GENERIC && upmc_builtins[i].config == config)
			return upmc_builtins[i].name;
	return "unknown";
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
	if (!name || snprintf(event->name, sizeof(event->name), "%s%s", name, suffix) >=
			     (int)sizeof(event->name))
		snprintf(event->name, sizeof(event->name), "r%02" PRIx64 "%s", config, suffix);
	free(name);
}
