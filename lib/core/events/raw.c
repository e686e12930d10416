// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Raw events: a selector in hexadecimal, as in r01c2. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdlib.h>

#include "events/resolve.h"
#include "base/error.h"

bool upmc_is_raw(const char *name)
{
	char *end;

	if (name[0] != 'r' || !isxdigit((unsigned char)name[1]))
		return false;
	strtoull(name + 1, &end, 16);
	return !*end;
}

int upmc_parse_raw(uint64_t *config, const char *name)
{
	errno = 0;
	*config = strtoull(name + 1, NULL, 16);
	if (errno)
		return upmc_fail(-EINVAL, "the raw event \"%s\" has more than 64 bits", name);
	return 0;
}

int upmc_resolve_raw(struct upmc_event *event, const char *name)
{
	int err;

	event->perf.type = PERF_TYPE_RAW;
	err = upmc_parse_raw(&event->perf.config, name);
	if (err)
		return err;
	err = upmc_event_describe(event, "raw event 0x%" PRIx64, event->perf.config);
	if (err)
		return err;
	return upmc_selector_apply(event);
}
