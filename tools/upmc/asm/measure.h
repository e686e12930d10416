/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Measures one copy of a snippet. */
#ifndef UPMC_TOOL_ASM_MEASURE_H
#define UPMC_TOOL_ASM_MEASURE_H

#include <upmc/bench.h>

#include "asm/routine.h"

/* The conditions that a result gains. */
#define COPIES_CONDITION "copies"
#define BYTES_CONDITION "code_bytes"

struct request {
	struct snippet snippet;
	const char *name;
	struct upmc_bench_opts opts; /* with the events and the CPU */
	size_t nr_copies; /* N, or 0 to have it chosen */
	size_t nr_rounds; /* or 0 likewise */
	uint64_t timeout_us;
};

/* These return 0, or an exit status after a message. */

/* guard.c: does so in a child, and explains a fault, an exit or a hang there. */
int measure_in_child(const struct request *request, struct upmc_result **result);

/* measure.c: does so in this process, after routines_prepare(), and writes the result to @fd. */
int measure(const struct request *request, int fd);

#endif /* UPMC_TOOL_ASM_MEASURE_H */
