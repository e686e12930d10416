/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * A command's usage of memory and time, by the kernel's own account. A list names these figures
 * like events, although the library has none of them.
 */
#ifndef UPMC_TOOL_RUN_USAGE_H
#define UPMC_TOOL_RUN_USAGE_H

#include <stdbool.h>
#include <stdint.h>

#include "run/ending.h"

enum usage {
	USAGE_MAX_RSS,
	USAGE_DURATION,
	USAGE_USER_TIME,
	USAGE_SYSTEM_TIME,
	NR_USAGES,
};

extern const char *const usage_names[NR_USAGES];

bool is_usage(const char *name);
uint64_t usage_value(enum usage usage, const struct ending *ending);

/* Gives a new copy of @list for the library, without these figures and the formulas that use them. */
char *without_usages(const char *list);

/*
 * The library plans a list with a stand-in for each figure: an event that every machine knows,
 * that nobody spells so, and that is never counted. The first two give a new copy of @text.
 */
char *with_stand_ins(const char *text);
char *with_usages(const char *text);
/* Gives the figure that @event stands in for, or NR_USAGES. */
enum usage usage_of_stand_in(const char *event);

#endif /* UPMC_TOOL_RUN_USAGE_H */
