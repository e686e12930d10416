/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* A set as "upmc ps" and "upmc monitor" show it. */
#ifndef UPMC_TOOL_SETS_H
#define UPMC_TOOL_SETS_H

#include <upmc/monitor.h>

#include "output.h"

/* A table that is @streamed gets room for the rows to come. */
void add_set_columns(struct upmc_table *table, bool streamed);
void add_set_cells(struct upmc_table *table, const struct upmc_set_info *set);
/* Fills the same columns for something that concerns a CPU and no set. */
void add_cpu_cells(struct upmc_table *table, int cpu);

json_t *json_set(const struct upmc_set_info *set);

#endif /* UPMC_TOOL_SETS_H */
