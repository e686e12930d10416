/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* A suite as a comment on a pull request: the verdict, then what changed, then where. */
#ifndef UPMC_TOOL_GATE_COMMENT_H
#define UPMC_TOOL_GATE_COMMENT_H

#include "gate/suite.h"

void output_comment(const struct suite *suite);

#endif /* UPMC_TOOL_GATE_COMMENT_H */
