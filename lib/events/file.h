/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
#ifndef UPMC_EVENTS_FILE_H
#define UPMC_EVENTS_FILE_H

#include <stdbool.h>
#include <stddef.h>

/* Reads the first line of the file that @format names, without its newline. */
bool upmc_read_line(char *line, size_t size, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

#endif /* UPMC_EVENTS_FILE_H */
