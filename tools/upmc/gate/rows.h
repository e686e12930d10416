/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The gate's comparisons, as rows and as a chart. */
#ifndef UPMC_TOOL_GATE_ROWS_H
#define UPMC_TOOL_GATE_ROWS_H

#include "gate/suite.h"

void output_comparisons(const struct suite *suite);

#endif /* UPMC_TOOL_GATE_ROWS_H */
