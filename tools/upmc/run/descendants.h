/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Reaches all the processes that the caller has started, however indirectly. */
#ifndef UPMC_TOOL_RUN_DESCENDANTS_H
#define UPMC_TOOL_RUN_DESCENDANTS_H

#include <sys/types.h>

/* Sends them the signal @number, except to one process and one group, each of which may be 0. */
void signal_descendants(int number, pid_t spared, pid_t spared_group);

#endif /* UPMC_TOOL_RUN_DESCENDANTS_H */
