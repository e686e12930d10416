/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Where result files go, and how they get there whole. */
#ifndef UPMC_MEASURE_FILE_H
#define UPMC_MEASURE_FILE_H

#include <limits.h>
#include <stdio.h>

/* Creates @directory and its parents. */
int upmc_make_directory(const char *directory);

/* Makes up a file name in @directory that no other process will, on any machine. */
int upmc_unique_path(char path[PATH_MAX], const char *directory);

/* Gives @path what @fill writes, or leaves it as it was. @fill returns a bare negative errno. */
int upmc_replace_file(const char *path, int (*fill)(FILE *file, const void *arg), const void *arg);

#endif /* UPMC_MEASURE_FILE_H */
