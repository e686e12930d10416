/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Notices when other work on the machine has held the commands up. */
#ifndef UPMC_TOOL_RUN_BUSY_H
#define UPMC_TOOL_RUN_BUSY_H

#include <upmc/result.h>

/* Prints a warning, if the counted runs so far, of all runners, were held up. */
void warn_if_busy(void);

/* The rest is for this folder. */

struct ending;

/* Likewise adds the condition "busy". */
void record_if_busy(struct upmc_result *result);

/* These go around each counted execution. */
void busy_begin(void);
void busy_end(const struct ending *ending);

#endif /* UPMC_TOOL_RUN_BUSY_H */
