/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Notices when perf has counted only part of a command. It lets go of a process, without a sign, when
 * that starts a set-user-ID, set-group-ID or unreadable program. The kernel's own account goes on.
 */
#ifndef UPMC_TOOL_RUN_COVERAGE_H
#define UPMC_TOOL_RUN_COVERAGE_H

#include <upmc.h>

#include "run/ending.h"

/* Call it before an execution. Gives NULL if the set cannot be opened. */
struct upmc_set *coverage_open(void);

/* Closes @set, which may be NULL. Returns false if perf has clearly missed a part. */
bool coverage_close(struct upmc_set *set, const struct ending *ending);

#endif /* UPMC_TOOL_RUN_COVERAGE_H */
