/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Where a thread's own stack lies. */
#ifndef UPMC_REGION_STACK_H
#define UPMC_REGION_STACK_H

#include <stdbool.h>
#include <stdint.h>

struct upmc_stack {
	uintptr_t low, size;
};

/* Finds that of the calling thread. */
struct upmc_stack upmc_own_stack(void);

static inline bool upmc_is_on_stack(const struct upmc_stack *stack, uintptr_t address)
{
	return address - stack->low < stack->size;
}

#endif /* UPMC_REGION_STACK_H */
