/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The verdict of a suite, in words. */
#ifndef UPMC_TOOL_GATE_CLOSING_H
#define UPMC_TOOL_GATE_CLOSING_H

#include "gate/suite.h"

/* "pass", "fail" or "undecided" */
const char *suite_verdict(const struct suite *suite);

/* One line with the verdict and its grounds, for the caller to free. */
char *closing_line(const struct suite *suite);

#endif /* UPMC_TOOL_GATE_CLOSING_H */
