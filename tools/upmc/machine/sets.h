/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* A set as "upmc ps" and "upmc monitor" show it. */
#ifndef UPMC_TOOL_SETS_H
#define UPMC_TOOL_SETS_H

#include <upmc/monitor.h>

#include "output.h"

#define NR_SET_COLUMNS 7

/*
 * The columns for a row that is a json_set(), holds one as "set", or has a "cpu" alone. Only a
 * table that is @streamed gets their widths.
 */
void describe_set_columns(struct column columns[NR_SET_COLUMNS], bool streamed);

json_t *json_set(const struct upmc_set_info *set);

#endif /* UPMC_TOOL_SETS_H */
