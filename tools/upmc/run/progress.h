/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Tells somebody at a terminal how far the runs are. */
#ifndef UPMC_TOOL_RUN_PROGRESS_H
#define UPMC_TOOL_RUN_PROGRESS_H

/*
 * Call it before each run, the first included; @total may grow. Commands write to the same terminal,
 * so it prints whole lines, and seldom. There is nothing to clear afterwards.
 */
void show_progress(unsigned int done, unsigned int total);

#endif /* UPMC_TOOL_RUN_PROGRESS_H */
