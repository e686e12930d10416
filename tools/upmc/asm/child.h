/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Children that may never end by themselves, and the nameless files that they are given. */
#ifndef UPMC_TOOL_ASM_CHILD_H
#define UPMC_TOOL_ASM_CHILD_H

#include <stdbool.h>
#include <stdint.h>

struct child {
	int (*run)(void *arg); /* in the child; returns its exit status */
	void *arg;
	int input, output; /* its standard streams, or -1 for /dev/null */
	uint64_t timeout_us;
	/* Optional. The time-out then runs only while this shared number is odd and unchanged. */
	const volatile uint32_t *progress;
};

struct child_end {
	bool timed_out;
	int signal; /* that killed it, or 0 */
	int status; /* with which it exited otherwise */
};

/* Runs the child to its end. It leaves no core file, and dies with the tool. */
struct child_end supervise(const struct child *child);

/* Opens an empty file in memory, which no signal or error can leave behind. */
int open_nameless(void);

/* Gives "SIGSEGV (Segmentation fault)", for the caller to free. */
char *describe_signal(int number);

#endif /* UPMC_TOOL_ASM_CHILD_H */
