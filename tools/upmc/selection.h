/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The options --metric and --filter, which mean the same to each command that reads results. */
#ifndef UPMC_TOOL_SELECTION_H
#define UPMC_TOOL_SELECTION_H

#include <regex.h>
#include <stddef.h>

/* Gives @take each name in the list @text, as results hold it. Returns 0 or an exit status. */
int parse_metric_list(const char *text, void (*take)(const char *name));

extern struct name_filter {
	const char *text; /* NULL without the option */
	regex_t regex;
} name_filter;

int parse_filter(const char *text);

/* Gives what names must match, or NULL. */
const regex_t *filter_regex(void);

#endif /* UPMC_TOOL_SELECTION_H */
