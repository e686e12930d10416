/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* A suite's comparisons as rows, which tables.h lays out. The caller releases them. */
#ifndef UPMC_TOOL_GATE_ROWS_H
#define UPMC_TOOL_GATE_ROWS_H

#include <jansson.h>

#include "gate/suite.h"

/* Starts a row with the contender and the machine that it is about. */
json_t *describe_place(const struct suite *suite, const struct match *match);

json_t *describe_comparison(const struct suite *suite, const struct comparison *item);
json_t *describe_comparisons(const struct suite *suite);

#endif /* UPMC_TOOL_GATE_ROWS_H */
