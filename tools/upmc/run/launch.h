/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Starts a program from a process that is as small as can be. The kernel takes what a process held
 * before its exec for part of its peak memory, and the time to free that is part of the exec.
 */
#ifndef UPMC_TOOL_RUN_LAUNCH_H
#define UPMC_TOOL_RUN_LAUNCH_H

#include <sys/resource.h>

#include "run/ending.h"
#include "run/program.h"

struct launch {
	const struct program *program;
	int input, output; /* for its standard input and output, or -1 for those of the tool */
	const cpu_set_t *cpus; /* or NULL for those of the tool */
};

/* The child fills this in just before its exec, so it must be in shared memory. */
struct start {
	pid_t holder; /* a second child of the caller, or 0; kill it when the program has ended */
	uint64_t ns;
	struct rusage usage;
	int error; /* that of a failed exec */
};

/* What the tool allocates after this is kept from the child. */
void launch_setup(void);

/*
 * Only a process that will never fork again may call these, in this order. They return -1 with errno,
 * or else 0 and the child's ID.
 */
int launch_prepare(const struct launch *launch);
pid_t launch_program(struct start *start);

#endif /* UPMC_TOOL_RUN_LAUNCH_H */
