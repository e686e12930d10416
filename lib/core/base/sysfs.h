/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Small text files, such as those of sysfs and procfs. */
#ifndef UPMC_BASE_SYSFS_H
#define UPMC_BASE_SYSFS_H

#include <stdbool.h>
#include <stddef.h>

/* Reads the first line of the file that @format names, without its newline. */
bool upmc_read_line(char *line, size_t size, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* Reads a text file of at most @limit bytes, for the caller to free. Returns 0 or a negative errno. */
int upmc_read_file(char **text, const char *path, size_t limit);

#endif /* UPMC_BASE_SYSFS_H */
