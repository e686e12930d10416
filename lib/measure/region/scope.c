// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Regions that belong to a variable: that of UPMC_REGION(), or a upmc::region. */
#include <errno.h>

#include "region/begin.h"
#include "region/left.h"
#include "region/options.h"
#include "region/unwind.h"

/* AddressSanitizer may keep the variables of ordinary functions off the stack. */
void *fake_stack(void) __asm__("__asan_get_current_fake_stack")
	__attribute__((weak, visibility("default")));
void *find_in_fake_stack(void *stack, uintptr_t address, void **low,
			 void **high) __asm__("__asan_addr_is_in_fake_stack")
	__attribute__((weak, visibility("default")));

/* Gives the region that a scope of this @name begins, or NULL. */
static struct upmc_node *find(const char *name)
{
	struct upmc_live_thread *thread = upmc_this_thread;
	struct upmc_node *node = predicted(thread, name);
	int err;

	if (likely(node))
		return node;
	if (upmc_options_off())
		return NULL;
	err = upmc_region_look_up(name);
	thread = upmc_this_thread;
	if (!err)
		return *thread->prediction;
	/* No end will follow, so the region of this name must not wait for one. */
	if (thread && upmc_find_open(thread, name) == thread->current)
		thread->current->refused--;
	return NULL;
}

const char *upmc_region_enter(const char *name)
{
	const struct upmc_node *node = find(name);

	if (!node)
		return NULL;
	upmc_region_begin(node->literal);
	return node->literal;
}

/* The variable of @node's scope is not on the thread's stack. Says whether a coroutine holds it. */
static bool is_in_coroutine(const struct upmc_node *node, unsigned int flags)
{
	if (!(flags & UPMC_SCOPE_MAY_SUSPEND))
		return false;
	if (fake_stack && find_in_fake_stack(fake_stack(), node->scope.variable, NULL, NULL))
		return false;
	/* A static variable begins only one call. */
	return node->call_steps || !upmc_is_static(node->scope.variable);
}

/*
 * Nothing tells when a coroutine is suspended. Its call may then take in other work, so all such
 * calls are marked.
 */
static RARE void mark_if_in_coroutine(const struct upmc_live_thread *thread, struct upmc_node *node,
				      uintptr_t frame, unsigned int flags)
{
	if (!upmc_is_on_stack(&thread->stack, frame))
		node->scope.frame = UPMC_FRAME_OF_FIBRE;
	else if (is_in_coroutine(node, flags))
		node->scope.frame = frame;
	else
		return;
	upmc_publish(node->in_coroutine, node->in_coroutine + 1);
}

/* The coroutines that one loop resumes look alike, and would nest until the limit refuses them. */
static RARE void unwind_namesake(struct upmc_live_thread *thread, const char *name,
				 const struct upmc_scope *here)
{
	const struct upmc_node *node = upmc_find_open(thread, name);

	if (!node || !node->in_coroutine || !node->scope.variable)
		return;
	if (node->scope.frame <= here->frame)
		upmc_unwind_to(thread, node->parent);
}

static void note_scope(struct upmc_node *node, const struct upmc_scope *here, unsigned int flags)
{
	node->scope = *here;
	if (flags & UPMC_SCOPE_OBJECT)
		node->scope.frame = UPMC_FRAME_UNKNOWN;
}

/* Also for a name that is no literal, so it is not rare. */
static __attribute__((noinline)) const char *enter_slowly(const char *name, uintptr_t stack,
							  uintptr_t variable, uintptr_t frame,
							  uintptr_t caller, unsigned int flags)
{
	const struct upmc_scope here = { .variable = variable, .frame = frame, .caller = caller };
	struct upmc_live_thread *thread = upmc_this_thread;
	struct upmc_node *node;

	if (thread) {
		upmc_unwind_left_scopes(thread, stack, &here);
		if (!upmc_is_on_stack(&thread->stack, variable))
			unwind_namesake(thread, name, &here);
	}
	node = find(name);
	if (!node)
		return NULL;

	thread = upmc_this_thread;
	note_scope(node, &here, flags);
	if (!upmc_is_on_stack(&thread->stack, variable))
		mark_if_in_coroutine(thread, node, frame, flags);
	upmc_region_begin(node->literal);
	return node->literal;
}

const char *upmc_region_enter_scope(const char *name, uintptr_t variable, const void *frame,
				    const void *caller, unsigned int flags)
{
	uintptr_t stack = upmc_callers_stack();
	/* On Arm, clang gives an address within the frame, which may be its lowest. */
	const struct upmc_scope here = { .variable = variable,
					 .frame = MAX((uintptr_t)frame, stack + 1),
					 .caller = (uintptr_t)caller };
	struct upmc_live_thread *thread = upmc_this_thread;
	struct upmc_node *node = thread ? *thread->prediction : NULL;

	if (unlikely(!node || node->literal != name ||
		     !upmc_is_on_stack(&thread->stack, variable) ||
		     find_left_scope(thread, stack, &here)))
		return enter_slowly(name, stack, variable, here.frame, here.caller, flags);
	note_scope(node, &here, flags);
	start_call(thread, node);
	return node->literal;
}

void upmc_region_leave(const char *name)
{
	const struct upmc_node *node;

	if (likely(upmc_region_end(name) != -EINVAL))
		return;
	/* The scope ends while regions within it are still open, so those end first. */
	node = upmc_find_open(upmc_this_thread, name);
	if (!node)
		return;
	upmc_unwind_to(upmc_this_thread, node);
	upmc_this_thread->current->refused = 0;
	upmc_region_end(name);
}

/* A call that is not found was cut short, or is open in another thread or in the parent process. */
static RARE void leave_outer_scope(struct upmc_live_thread *thread, const char *const *variable)
{
	for (const struct upmc_node *node = thread->current; node->level; node = node->parent) {
		if (node->scope.variable != (uintptr_t)variable)
			continue;
		upmc_unwind_to(thread, node);
		upmc_region_leave(*variable);
		return;
	}
}

void upmc_region_leave_scope(const char *const *variable)
{
	struct upmc_live_thread *thread = upmc_this_thread;

	if (unlikely(!thread))
		return;
	if (likely(thread->current->scope.variable == (uintptr_t)variable &&
		   !thread->current->refused))
		upmc_region_end(*variable);
	else
		leave_outer_scope(thread, variable);
}
