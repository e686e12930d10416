// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Raw events: a selector in hexadecimal, as in r01c2. */
#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

#include "events/resolve.h"
#include "set/error.h"

/* Opening a set must be cheap, so this makes do without strtoull() and printf(). */
int upmc_resolve_raw(struct upmc_event *event, char *name)
{
	static const char prefix[] = "raw event 0x";
	const char *digits = name + 1, *p;
	uint64_t config = 0;

	if (name[0] != 'r' || !name[1])
		return UPMC_NOT_MINE;
	if (digits[0] == '0' && digits[1] == 'x' && digits[2])
		digits += 2;
	while (digits[0] == '0' && digits[1])
		digits++;
	for (p = digits; *p; p++) {
		if (*p >= '0' && *p <= '9')
			config = config << 4 | (uint64_t)(*p - '0');
		else if (*p >= 'a' && *p <= 'f')
			config = config << 4 | (uint64_t)(*p - 'a' + 10);
		else
			return UPMC_NOT_MINE;
	}
	if (p - digits > 16)
		return upmc_fail(-EINVAL, "the raw event \"%s\" has more than 64 bits", name);

	event->storage = malloc(sizeof(prefix) + 16);
	if (!event->storage)
		return upmc_no_memory();
	memcpy(mempcpy(event->storage, prefix, sizeof(prefix) - 1), digits, p - digits + 1);
	event->resolved = event->storage;
	event->perf = (struct upmc_perf_selector){ .type = PERF_TYPE_RAW, .config = config };
	return upmc_selector_apply(event);
}
