/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Small things that C lacks. Those that allocate end the program if memory runs out. */
#ifndef UPMC_TOOL_UTIL_H
#define UPMC_TOOL_UTIL_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/types.h>
#include <time.h>

#include "message.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/* For qsort(): -1, 0 or 1, as @a is below, equal to or above @b. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#define NSEC_PER_SEC 1000000000ULL

uint64_t clock_ns(clockid_t clock);

/* Gives a variable of the environment, or NULL if it is unset or empty. */
const char *environment(const char *variable);

/* Reads the first line of a file, without its newline. */
bool read_line(char *line, size_t size, const char *path);

/* Whether the child @pid has ended. It is left to be reaped. */
bool has_ended(pid_t pid);

/* Makes a new child of @parent end when that does, or at once if that has ended already. */
void die_with(pid_t parent);

/* These give a new string, for the caller to free. */
char *text_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *text_vprintf(const char *format, va_list args) __attribute__((format(printf, 1, 0)));
char *join_path(const char *folder, const char *name);

/* Gives the greatest length up to @most at which a longer @text of UTF-8 can be cut. */
size_t length_to_cut_at(const char *text, size_t most);

/* Makes new files readable by their owner alone, and returns the earlier umask. */
mode_t make_files_private(void);

/* Makes room for one more in an array of @nr elements, which only this function has allocated. */
void *grow(void *array, size_t nr, size_t size);

#endif /* UPMC_TOOL_UTIL_H */
