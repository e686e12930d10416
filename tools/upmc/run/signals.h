/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The signals of the tool, which wait so that it can pass them on, and finish its work. */
#ifndef UPMC_TOOL_RUN_SIGNALS_H
#define UPMC_TOOL_RUN_SIGNALS_H

#include <stdbool.h>
#include <sys/types.h>

/* Gives the first signal that has asked the tool to end, or 0. In quiet mode SIGPIPE is one. */
int asked_to_end(void);

/* Flushes the output and dies of the signal @number, without a core dump. */
void die_of(int number) __attribute__((noreturn));

/* The rest is for this folder. */

/* Blocks the signals for good, and takes over inherited timers. Returns 0 or an exit status. */
int hold_signals(void);

/* While @let, a signal that asks the tool to end does so at once. */
void let_signals_end(bool let);

/* This is readable while a signal waits. */
int signals_fd(void);

/* Takes the next signal that is meant for the command, which those of @keeper are not; or gives 0. */
int take_signal(pid_t keeper);

/* Takes the signal @number, if it waits. */
bool take_this_signal(int number);

/* Stops the tool with the signal @number, unless *@wanted has turned false. */
void stop_with(int number, const volatile bool *wanted);

/* Gives the calling child the signal mask and the timers that the tool was started with. */
void restore_signals(void);

#endif /* UPMC_TOOL_RUN_SIGNALS_H */
