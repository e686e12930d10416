/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The signals of the tool, which wait so that it can pass them on, and finish its work. */
#ifndef UPMC_TOOL_RUN_SIGNALS_H
#define UPMC_TOOL_RUN_SIGNALS_H

#include <stdbool.h>

/* Gives the first signal that has asked the tool to end, or 0. In quiet mode SIGPIPE is one. */
int asked_to_end(void);

/* Flushes the output and dies of the signal @number, without a core dump. */
void die_of(int number) __attribute__((noreturn));

/* The rest is for this folder. */

/* Blocks the signals for good, and takes over the timers that the tool has inherited. */
int hold_signals(void);

/* This is readable when take_signal() has something to give. */
int signals_fd(void);

/* Gives the next signal that is meant for the command, or 0. Those of @keeper are not. */
int take_signal(int keeper);

/* Stops the tool with the signal @number, unless *@wanted has turned false. */
void stop_with(int number, const volatile bool *wanted);

/* Gives the calling child the signal mask that the tool was started with, and perhaps its timers. */
void restore_signals(bool with_timers);

#endif /* UPMC_TOOL_RUN_SIGNALS_H */
