/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Where a change lies: how the profiles of the two sides differ. It has no part in the verdict. */
#ifndef UPMC_TOOL_GATE_FUNCTIONS_H
#define UPMC_TOOL_GATE_FUNCTIONS_H

#include "gate/rows.h"

/* These give rows, for the caller to release. Within a subject, the greatest change comes first. */
json_t *describe_all_functions(const struct suite *suite);

/* Only the few that explain a change that the suite has found. */
json_t *describe_changed_functions(const struct suite *suite);

#endif /* UPMC_TOOL_GATE_FUNCTIONS_H */
