/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The folders into which compared commands write their results. */
#ifndef UPMC_TOOL_COMPARE_FOLDERS_H
#define UPMC_TOOL_COMPARE_FOLDERS_H

#include <stdbool.h>

/* These give an absolute path for the caller to free, or NULL after printing why they cannot. */
char *make_scratch_folder(void);
char *make_empty_folder(const char *parent, const char *name);

bool folder_is_empty(const char *folder);
void remove_folder(const char *folder);
void empty_folder(const char *folder);

#endif /* UPMC_TOOL_COMPARE_FOLDERS_H */
