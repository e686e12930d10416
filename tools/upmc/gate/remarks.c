// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include "util.h"
#include "gate/remarks.h"

void add_warning(struct remarks *remarks, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	lines_add(&remarks->warnings, text_vprintf(format, args));
	va_end(args);
}

void add_doubt(struct remarks *remarks, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	lines_add(&remarks->doubts, text_vprintf(format, args));
	va_end(args);
}

void remarks_free(struct remarks *remarks)
{
	lines_free(&remarks->warnings);
	lines_free(&remarks->doubts);
}
