/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Where result files go, and how they get there whole. */
#ifndef UPMC_RESULT_FILE_H
#define UPMC_RESULT_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

#define UPMC_UNIQUE_NAME_SIZE 128

/* Creates @directory and its parents, or says why files cannot be written there. */
int upmc_prepare_directory(const char *directory);

/* Makes up a file name that no other process will, on any machine. */
void upmc_unique_name(char name[UPMC_UNIQUE_NAME_SIZE]);

/* Gives the path of @name in @directory, for the caller to free, or NULL without memory. */
char *upmc_join_path(const char *directory, const char *name);

/* Likewise gives @path with @tag before its ".json". If it has none, @tag and @ending are added. */
char *upmc_tag_path(const char *path, const char *tag, const char *ending);

/* Likewise makes up a hidden name in the directory of @path. */
char *upmc_temporary_path(const char *path);

enum upmc_output_kind {
	UPMC_OUTPUT_FILE, /* a regular file or none yet, which is replaced */
	UPMC_OUTPUT_STDOUT, /* "-", or any other name of this process's standard output */
	UPMC_OUTPUT_STREAM, /* a device, a pipe or an open descriptor, which is appended to */
};

enum upmc_output_kind upmc_output_kind(const char *path);

struct upmc_content {
	/* Returns 0 or a negative errno, and sets no error message. */
	int (*fill)(FILE *file, const void *arg);
	const void *arg;
	bool no_sync; /* it need outlast only the process, so nobody waits for the disk */
};

/* Gives @path this content. A file is left as it was if that fails. */
int upmc_write_output(const char *path, const struct upmc_content *content);

#endif /* UPMC_RESULT_FILE_H */
