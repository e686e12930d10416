// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The modifiers that may follow an event's name, such as :u and :cmask=2. */
#include <string.h>

#include "base/macros.h"
#include "events/resolve.h"

static const struct upmc_modifier modifiers[] = {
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
static bool is_named(const char *part, const char *name)
{
	size_t length = strcspn(part, "=");

	return name && strlen(name) == length && !strncmp(part, name, length);
}

const struct upmc_modifier *upmc_find_modifier(const char *part)
{
	/* Many events have a mask "any". On one that lacks it, it must not turn into AnyThread. */
	if (!strcmp(part, "any"))
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(modifiers); i++) {
		const struct upmc_modifier *modifier = &modifiers[i];

		if (is_named(part, modifier->pfm_name) || is_named(part, modifier->perf_name) ||
		    is_named(part, modifier->alias))
			return modifier;
	}
	return NULL;
}

/* Goes back from @end over the letters u, k and p, and returns where they start. */
static char *find_letters(const char *name, char *end, uint32_t *levels)
{
	for (; end > name; end--) {
		if (end[-1] == 'u')
			*levels |= UPMC_EVENT_USER;
		else if (end[-1] == 'k')
			*levels |= UPMC_EVENT_KERNEL;
		else if (end[-1] != 'p') /* it asks for precise samples, and changes no count */
			break;
	}
	return end;
}

UPMC_PRIVATE uint32_t upmc_take_levels(const char *name, char **end)
{
	uint32_t all = 0;

	for (;;) {
		uint32_t levels = 0;
		char *letters = find_letters(name, *end, &levels);

		/*
		 * The letters are modifiers only if a name and a colon or a slash come before them.
		 */
		if (letters == *end || letters - name < 2)
			return all;
		if (letters[-1] == ':')
			*end = letters - 1;
		else if (letters[-1] == '/')
			*end = letters;
		else
			return all;
		all |= levels;
	}
}
