/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The name that a command has in a result. Different commands get different ones. */
#ifndef UPMC_TOOL_RUN_NAME_H
#define UPMC_TOOL_RUN_NAME_H

/* These give a new string, for the caller to free. */
char *name_of_words(char *const *argv);
char *name_of_text(const char *text);

#endif /* UPMC_TOOL_RUN_NAME_H */
