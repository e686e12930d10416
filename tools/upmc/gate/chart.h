/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The picture of a suite's changes, for a format that can draw. */
#ifndef UPMC_TOOL_GATE_CHART_H
#define UPMC_TOOL_GATE_CHART_H

#include "gate/rows.h"

void draw_changes(const struct suite *suite, const json_t *rows);

#endif /* UPMC_TOOL_GATE_CHART_H */
