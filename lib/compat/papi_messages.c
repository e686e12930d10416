// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* PAPI's statuses in words, its warnings, and what PAPI_HL_VERBOSE adds. */
#include <stdarg.h>
#include <stdlib.h>

#include "papi_hl.h"

char *PAPI_strerror(int code)
{
	static char *const texts[] = {
		[-PAPI_OK] = "Success",
		[-PAPI_EINVAL] = "An argument is not valid",
		[-PAPI_ENOMEM] = "Out of memory",
		[-PAPI_ESYS] = "A system call failed",
		[-PAPI_ECMP] = "The component cannot do this",
		[-PAPI_ECLOST] = "The counters were lost",
		[-PAPI_EBUG] = "Internal error",
		[-PAPI_ENOEVNT] = "No such event, or none is being counted",
		[-PAPI_ECNFLCT] = "No counter is free for an event",
		[-PAPI_ENOTRUN] = "The events are not being counted",
		[-PAPI_EISRUN] = "The events are being counted",
		[-PAPI_ENOEVST] = "No such event set",
		[-PAPI_ENOTPRESET] = "The event is no preset",
		[-PAPI_ENOCNTR] = "This machine has no counters",
		[-PAPI_EMISC] = "The call is out of order",
		[-PAPI_EPERM] = "Permission denied",
		[-PAPI_ENOINIT] = "Not initialised",
		[-PAPI_ENOCMP] = "No such component",
		[-PAPI_ENOSUPP] = "Not supported",
	};

	return code <= PAPI_OK && code >= PAPI_ENOSUPP ? texts[-code] : NULL;
}

void upmc_papi_warn(const char *subject, const char *format, ...)
{
	va_list args;

	flockfile(stderr);
	fputs("PAPI-HL Warning: ", stderr);
	if (subject) {
		upmc_papi_put_string(stderr, subject);
		fputc(' ', stderr);
	}
	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fputc('\n', stderr);
	funlockfile(stderr);
}

void upmc_papi_info(const char *format, ...)
{
	va_list args;

	if (!getenv("PAPI_HL_VERBOSE"))
		return;
	flockfile(stdout);
	fputs("PAPI-HL Info: ", stdout);
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	putchar('\n');
	funlockfile(stdout);
}
