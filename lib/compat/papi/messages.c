// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The warnings of PAPI's regions, and what PAPI_HL_VERBOSE adds. */
#include <stdarg.h>
#include <stdlib.h>

#include "papi/hl.h"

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
