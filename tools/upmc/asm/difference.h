/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The arithmetic that turns samples of N and of 2N copies into a benchmark of one copy. */
#ifndef UPMC_TOOL_ASM_DIFFERENCE_H
#define UPMC_TOOL_ASM_DIFFERENCE_H

#include <upmc/result.h>

#define ESTIMATED_CYCLES "estimated-cycles"

/* The same number of calls of each routine of a pair, measured one after the other. */
struct step {
	const struct upmc_benchmark *shorter, *longer;
};

struct round {
	struct step code;
	struct step chain; /* of additions; only for an estimate */
};

struct rounds {
	struct round *items;
	size_t nr; /* at least 1 */
	uint64_t code_copies; /* how many more a sample of the longer routine runs */
	uint64_t chain_copies; /* likewise, or 0 for no estimate */
};

/*
 * Adds the benchmark to @result. Its series point into memory that *@owned receives, for the caller
 * to free after @result. Returns 0, or an exit status after a message.
 */
int add_difference(struct upmc_result *result, const char *name, const struct rounds *rounds,
		   void **owned);

#endif /* UPMC_TOOL_ASM_DIFFERENCE_H */
