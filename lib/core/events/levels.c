// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The modifiers for the modes that an event counts, such as :u. */
#include "base/macros.h"
#include "events/resolve.h"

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
