/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* A routine is a function that runs the set-up once, and then some copies of the code in a row. */
#ifndef UPMC_TOOL_ASM_ROUTINE_H
#define UPMC_TOOL_ASM_ROUTINE_H

#include "asm/isa.h"

/* The size of each scratch buffer and of the stack. Their registers point to the middle. */
#define AREA_BYTES ((size_t)1 << 20)

struct snippet {
	const struct isa *isa;
	struct piece init, code;
};

/* Where the parts of a routine are. */
struct places {
	uintptr_t start, init, init_end, copies, copies_end, end;
};

struct routine {
	void (*entry)(struct frame *frame);
	struct places places;
	void *mapping;
	size_t mapped;
};

/* What the measuring process shares with the tool, which reads it if that process dies or hangs. */
struct trace {
	uint32_t progress; /* rises before and after each call, and so is odd during one */
	const struct routine *latest; /* only the measuring process may follow this */
	bool has_copies; /* a routine with copies was built; earlier ones held the set-up alone */
	bool finished; /* the process ended of its own accord, and has explained any failure */

	/* The fault, if the signal is not 0. */
	int signal;
	bool has_address;
	uintptr_t instruction, address;
	struct places places;
};

static inline size_t piece_size(const struct piece *piece)
{
	return (uintptr_t)piece->end - (uintptr_t)piece->start;
}

/* These return 0, or an exit status after a message. The first comes once, before all else here. */
int routines_prepare(volatile struct trace *shared);
int routine_build(struct routine *routine, const struct snippet *snippet, size_t nr_copies);
void routine_free(struct routine *routine);

/* Calls a routine. It has the form of a job's function. */
void routine_call(void *routine, size_t unused);

#endif /* UPMC_TOOL_ASM_ROUTINE_H */
