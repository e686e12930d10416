// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Each thread's last error message. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <upmc.h>

#include "base/error.h"
#include "base/macros.h"

static __thread char message[UPMC_ERRMSG_SIZE];

UPMC_PRIVATE void upmc_set_errmsg(const char *format, ...)
{
	char text[UPMC_ERRMSG_SIZE] = "";
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	memcpy(message, text, sizeof(message));
}

const char *upmc_errmsg(void)
{
	return message[0] ? message : "no error";
}
