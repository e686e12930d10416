/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Notices when perf has counted only part of a command. It lets go of a process, without a sign, when
 * that starts a set-user-ID, set-group-ID or unreadable program. The kernel's own account goes on.
 */
#ifndef UPMC_TOOL_RUN_COVERAGE_H
#define UPMC_TOOL_RUN_COVERAGE_H

#include "run/ending.h"
#include "run/quantities.h"

/* Perf's side of the comparison is two events. */
struct coverage {
	struct upmc_set *set; /* of those two, or NULL if the pass has them itself */
	int clock, faults; /* their places among the counts of either; -1 if they are not counted */
};

/* Call it before an execution that counts the events of @pass. */
void coverage_open(struct coverage *coverage, const struct quantities *quantities, size_t pass);

/* @counts are those of the pass, from the exec on. Returns false if perf has clearly missed a part. */
bool coverage_is_whole(const struct coverage *coverage, const uint64_t *counts,
		       const struct ending *ending);

void coverage_close(struct coverage *coverage);

#endif /* UPMC_TOOL_RUN_COVERAGE_H */
