/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The peak memory of a command, which a list names like an event though the library has no such. */
#ifndef UPMC_TOOL_RUN_MAX_RSS_H
#define UPMC_TOOL_RUN_MAX_RSS_H

#include <stdbool.h>

#define MAX_RSS "max-rss"

/* Gives a new copy of @list for the library, without MAX_RSS and the formulas that use it. */
char *without_max_rss(const char *list);

/*
 * The rest is for this folder. The library plans a list with this event in the place of MAX_RSS.
 * Every machine knows it, nobody spells it so, and it is never counted.
 */
#define STAND_IN "perf_count_sw_emulation_faults:u"

/* Gives a new copy of @text, with @to for each name @from. */
char *replace_name(const char *text, const char *from, const char *to);

#endif /* UPMC_TOOL_RUN_MAX_RSS_H */
