/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * The modifiers that set a part of the selector or an extra register, such as :cmask=2. The metrics
 * need them too, to tell such an event from a definition.
 */
#ifndef UPMC_EVENTS_MODIFIERS_H
#define UPMC_EVENTS_MODIFIERS_H

#include <stdbool.h>
#include <string.h>

#include "base/macros.h"

struct upmc_modifier {
	const char *pfm_name;
	const char *perf_name;
	const char *alias; /* or NULL */
};

static const struct upmc_modifier upmc_modifiers[] = {
	{ .pfm_name = "c", .perf_name = "cmask" },
	{ .pfm_name = "e", .perf_name = "edge" },
	{ .pfm_name = "i", .perf_name = "inv", .alias = "invert" },
	{ .pfm_name = "t", .perf_name = "any" },
	{ .pfm_name = "intx", .perf_name = "in_tx" },
	{ .pfm_name = "intxcp", .perf_name = "in_tx_cp" },
	{ .pfm_name = "ldlat", .perf_name = "ldlat" },
	{ .pfm_name = "fe_thres", .perf_name = "fe_thres" },
};

/* Whether @part is @name, with or without a value. */
static inline bool upmc_part_is_named(const char *part, const char *name)
{
	size_t length = strcspn(part, "=");

	return name && strlen(name) == length && !strncmp(part, name, length);
}

/* Finds the modifier of a part such as "c=2" or "inv", or gives NULL. */
static inline const struct upmc_modifier *upmc_find_modifier(const char *part)
{
	/* Many events have a mask "any". On one that lacks it, it must not turn into AnyThread. */
	if (!strcmp(part, "any"))
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(upmc_modifiers); i++) {
		const struct upmc_modifier *modifier = &upmc_modifiers[i];

		if (upmc_part_is_named(part, modifier->pfm_name) ||
		    upmc_part_is_named(part, modifier->perf_name) ||
		    upmc_part_is_named(part, modifier->alias))
			return modifier;
	}
	return NULL;
}

#endif /* UPMC_EVENTS_MODIFIERS_H */
