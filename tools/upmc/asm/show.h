/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* How a snippet and its result are presented. */
#ifndef UPMC_TOOL_ASM_SHOW_H
#define UPMC_TOOL_ASM_SHOW_H

#include <upmc/result.h>

/* Gives @text on one line, and cut to the length of a name. The caller frees it. */
char *name_from_text(const char *text);

/* Writes @result to @path unless that is NULL, prints it and frees it. Returns the exit status. */
int show_result(struct upmc_result *result, const char *path);

#endif /* UPMC_TOOL_ASM_SHOW_H */
