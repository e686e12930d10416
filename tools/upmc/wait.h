/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Waiting that Ctrl-C ends, for commands that then have something left to print. */
#ifndef UPMC_TOOL_WAIT_H
#define UPMC_TOOL_WAIT_H

#include <stdint.h>

#define FOREVER UINT64_MAX

/* From now on SIGINT and SIGTERM wait for wait_for(). Returns 0 or an exit status. */
int catch_interrupts(void);

/* Waits until @fd is readable, for at most @timeout_ns. Returns the signal that came, or 0. */
int wait_for(int fd, uint64_t timeout_ns);

#endif /* UPMC_TOOL_WAIT_H */
