/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The two routines whose difference is measured: one with N copies, and one with 2N. */
#ifndef UPMC_TOOL_ASM_PAIR_H
#define UPMC_TOOL_ASM_PAIR_H

#include "asm/routine.h"

struct pair {
	struct routine shorter, longer;
	size_t nr_copies; /* N */
	size_t nr_calls; /* in one sample of either */
};

/*
 * Tries the snippet, and chooses N unless @nr_copies gives it. Returns 0, or an exit status after a
 * message. The pair is to be freed either way.
 */
int pair_build(struct pair *pair, const struct snippet *snippet, size_t nr_copies);
void pair_free(struct pair *pair);

#endif /* UPMC_TOOL_ASM_PAIR_H */
