// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The modifiers that may follow an event's name, such as :u and :cmask=2. */
#include <string.h>

#include "base/macros.h"
#include "events/resolve.h"

static const char *const modifiers[][3] = {
	/* libpfm4's name, perf's, and another that people write */
	{ "c", "cmask" },	  { "e", "edge" },
	{ "i", "inv", "invert" }, { "t", "any" },
	{ "intx", "in_tx" },	  { "intxcp", "in_tx_cp" },
	{ "ldlat", "ldlat" },	  { "fe_thres", "fe_thres" },
};

const char *const *upmc_find_modifier(const char *part)
{
	size_t length = strcspn(part, "=");

	/* "any" alone is a common mask, so a missing one must not turn into AnyThread. */
	if (!strcmp(part, "any"))
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(modifiers); i++)
		for (size_t j = 0; j < ARRAY_SIZE(*modifiers) && modifiers[i][j]; j++)
			if (strlen(modifiers[i][j]) == length &&
			    !strncmp(part, modifiers[i][j], length))
				return modifiers[i];
	return NULL;
}

/* The p's ask for precise samples, which make no difference to a count. */
UPMC_PRIVATE uint32_t upmc_take_levels(const char *name, char **end)
{
	uint32_t all = 0;

	for (;;) {
		uint32_t levels = 0;
		char *p = *end;

		for (; p > name && (p[-1] == 'u' || p[-1] == 'k' || p[-1] == 'p'); p--)
			levels |= p[-1] == 'u' ? UPMC_EVENT_USER :
				  p[-1] == 'k' ? UPMC_EVENT_KERNEL :
						 0;
		if (p == *end || p <= name + 1 || (p[-1] != ':' && p[-1] != '/'))
			return all;
		*end = p[-1] == ':' ? p - 1 : p;
		all |= levels;
	}
}
