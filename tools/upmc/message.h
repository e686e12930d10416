/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Errors, which go to standard error. */
#ifndef UPMC_TOOL_MESSAGE_H
#define UPMC_TOOL_MESSAGE_H

#include <stdlib.h>

/* Beside EXIT_SUCCESS and EXIT_FAILURE: a bad command line, or output that was not written. */
#define EXIT_USAGE 2

extern const char *command_name; /* NULL until a command runs */

/* These print one escaped line, "upmc COMMAND: ...". %m works. */
void print_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
void print_usage_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define fail(...) (print_error(__VA_ARGS__), EXIT_FAILURE)
#define usage_error(...) (print_usage_error(__VA_ARGS__), EXIT_USAGE)

void out_of_memory(void) __attribute__((noreturn));

/* Returns @pointer, or ends the program if it is NULL. Jansson's own allocations do the same. */
void *must(void *pointer) __attribute__((returns_nonnull));

#endif /* UPMC_TOOL_MESSAGE_H */
