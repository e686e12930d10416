/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The counts of regions and timers, as people read them: events exactly, and times in a unit. */
#ifndef UPMC_TOOL_REPORT_COUNTS_H
#define UPMC_TOOL_REPORT_COUNTS_H

#include "output.h"

void format_count(char text[UPMC_FIGURE_SIZE], const char *quantity, uint64_t count);
void add_count(struct upmc_table *table, const char *quantity, uint64_t count);

#endif /* UPMC_TOOL_REPORT_COUNTS_H */
