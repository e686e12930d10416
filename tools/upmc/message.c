// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdarg.h>
#include <stdlib.h>

#include "message.h"
#include "text/escape.h"

const char *command_name;

static void put_program(void)
{
	fputs("upmc", stderr);
	if (command_name)
		fprintf(stderr, " %s", command_name);
}

static __attribute__((format(printf, 1, 0))) void put_message(const char *format, va_list args)
{
	char *message;

	if (vasprintf(&message, format, args) < 0)
		message = NULL;
	fflush(stdout);
	put_program();
	fputs(": ", stderr);
	upmc_put_text(stderr, message ?: "out of memory");
	free(message);
}

void print_error(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	put_message(format, args);
	va_end(args);
	fputc('\n', stderr);
}

void print_usage_error(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	put_message(format, args);
	va_end(args);
	fputs("; see \"", stderr);
	put_program();
	fputs(" --help\"\n", stderr);
}

void out_of_memory(void)
{
	print_error("out of memory");
	exit(EXIT_USAGE);
}

void *must(void *pointer)
{
	if (!pointer)
		out_of_memory();
	return pointer;
}
