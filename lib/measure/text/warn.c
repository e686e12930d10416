// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdarg.h>
#include <stdlib.h>

#include "text/escape.h"
#include "text/warn.h"

/* Room for one of the library's error messages, and as much again around it. */
#define MAX_WARNING 1024

static _Atomic bool silenced;

/* The line is made in memory, since fprintf() takes 8 KiB of stack on an unbuffered stream. */
void upmc_print_error(const char *program, const char *text)
{
	char *line = NULL;
	size_t size;
	FILE *file = open_memstream(&line, &size);

	if (file) {
		fprintf(file, "%s: ", program);
		upmc_put_text(file, text);
		fputc('\n', file);
		fclose(file);
	}
	fputs(line ?: "upmc: out of memory\n", stderr);
	free(line);
}

void upmc_warn(const char *format, ...)
{
	char text[MAX_WARNING];
	va_list args;

	if (silenced)
		return;
	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	upmc_print_error("upmc", text);
}

void upmc_silence_warnings(bool silence)
{
	silenced = silence;
}
