/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Gives every execution of a command the same standard input, or says why it cannot. */
#ifndef UPMC_TOOL_RUN_INPUT_H
#define UPMC_TOOL_RUN_INPUT_H

#include <poll.h>
#include <stdbool.h>

/* These return 0, or an exit status after a message. */

/* Looks at --input. */
int input_setup(void);
/* Call this before the first execution, if there will be several. */
int input_repeat(void);
/* Gives a descriptor for one execution, or -1 for the tool's own standard input. */
int input_open(int *fd);
/* Fails if that execution has read something that the others do not get. */
int input_close(int fd);

/* During an execution, wait for this too, and call input_relay() when it comes. */
struct pollfd input_awaited(void);
void input_relay(void);

/* For a child of the tool, which must not hold the command's input open. */
void input_disown(void);

#endif /* UPMC_TOOL_RUN_INPUT_H */
