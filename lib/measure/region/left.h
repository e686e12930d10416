/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Tells from the stack that a longjmp() or a suspended coroutine has left a scope. The program has
 * the @stack pointer, and is about to begin the scope @here, or none for NULL.
 */
#ifndef UPMC_REGION_LEFT_H
#define UPMC_REGION_LEFT_H

#include "region/thread.h"

/* The stack pointer of the function that has called this one. */
#define upmc_callers_stack() ((uintptr_t)__builtin_dwarf_cfa())

/* The variable of a scope holds its region's name. Other frames may lie there after a jump. */
static inline __attribute__((no_sanitize("address"))) bool
is_overwritten(const struct upmc_node *node)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): it comes as a number, being uninitialised then */
	return *(const char *const *)node->scope.variable != node->literal;
}

/* Stacks grow down on every architecture that upmc builds for. */
UPMC_ALWAYS_INLINE bool is_left(const struct upmc_live_thread *thread, const struct upmc_node *node,
				uintptr_t stack, const struct upmc_scope *here)
{
	const struct upmc_scope *scope = &node->scope;

	if (here && here->variable == scope->variable)
		return true;
	/* A fibre's stack tells nothing about the others. */
	if (!upmc_is_on_stack(&thread->stack, stack))
		return false;
	if (scope->frame <= stack)
		return true;
	if (here && scope->frame < here->frame)
		return true;
	if (here && scope->frame == here->frame && scope->caller != here->caller)
		return true;
	if (!upmc_is_on_stack(&thread->stack, scope->variable))
		return false;
	return scope->variable < stack || is_overwritten(node);
}

/* Gives the outermost region whose scope has been left, or NULL. */
UPMC_ALWAYS_INLINE const struct upmc_node *find_left_scope(const struct upmc_live_thread *thread,
							   uintptr_t stack,
							   const struct upmc_scope *here)
{
	const struct upmc_node *left = NULL;

	for (const struct upmc_node *node = thread->current; node->level; node = node->parent) {
		if (!node->scope.variable)
			continue;
		if (!is_left(thread, node, stack, here))
			break;
		left = node;
	}
	return left;
}

#endif /* UPMC_REGION_LEFT_H */
