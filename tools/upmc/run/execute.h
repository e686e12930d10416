/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Executes a program once, as if the tool were not there. */
#ifndef UPMC_TOOL_RUN_EXECUTE_H
#define UPMC_TOOL_RUN_EXECUTE_H

#include "run/launch.h"

/*
 * If the program is a shell that pauses, @start_anew is called with @arg once it has started; it may
 * be NULL. This prints the error if the program cannot be run.
 */
struct ending execute(const struct launch *launch, void (*start_anew)(void *arg), void *arg);

#endif /* UPMC_TOOL_RUN_EXECUTE_H */
