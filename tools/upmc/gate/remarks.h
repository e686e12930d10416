/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What is said of a suite as a whole. It waits for the verdict, since a suite may be judged again. */
#ifndef UPMC_TOOL_GATE_REMARKS_H
#define UPMC_TOOL_GATE_REMARKS_H

#include "gate/lines.h"

struct remarks {
	struct lines warnings;
	struct lines doubts; /* with any of these the suite cannot pass */
};

/* What has been said already is not added again. */
void add_warning(struct remarks *remarks, const char *format, ...)
	__attribute__((format(printf, 2, 3)));
void add_doubt(struct remarks *remarks, const char *format, ...)
	__attribute__((format(printf, 2, 3)));
void remarks_free(struct remarks *remarks);

#endif /* UPMC_TOOL_GATE_REMARKS_H */
