// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Raw events: a selector in hexadecimal, as in r01c2. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdlib.h>

#include "events/resolve.h"
#include "base/error.h"

int upmc_resolve_raw(struct upmc_event *event, char *name)
{
	uint64_t config;
	char *end;

	if (name[0] != 'r' || !isxdigit((unsigned char)name[1]))
		return UPMC_NO_MATCH;
	errno = 0;
	config = strtoull(name + 1, &end, 16);
	if (*end)
		return UPMC_NO_MATCH;
	if (errno)
		return upmc_fail(-EINVAL, "the raw event \"%s\" has more than 64 bits", name);

	event->perf = (struct upmc_perf_selector){ .type = PERF_TYPE_RAW, .config = config };
	return upmc_event_describe(event, "raw event 0x%" PRIx64, config) ?:
		       upmc_selector_apply(event);
}
