// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The description of what a name resolved to. */
#include <stdarg.h>
#include <stdio.h>

#include "base/error.h"
#include "events/resolve.h"

int upmc_event_describe(struct upmc_event *event, const char *format, ...)
{
	va_list args;
	char *text;
	int length;

	va_start(args, format);
	length = vasprintf(&text, format, args);
	va_end(args);
	if (length < 0)
		return upmc_no_memory();
	event->storage = text;
	event->resolved = text;
	return 0;
}
