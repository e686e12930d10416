/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The peak memory of a command, which a list names like an event though the library has no such. */
#ifndef UPMC_TOOL_RUN_MAX_RSS_H
#define UPMC_TOOL_RUN_MAX_RSS_H

#define MAX_RSS "max-rss"

/* Gives a new copy of @list for the library, without MAX_RSS and the formulas that use it. */
char *without_max_rss(const char *list);

#endif /* UPMC_TOOL_RUN_MAX_RSS_H */
