// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "region/stack.h"

/* The kernel puts the program's name at the top. An unlimited stack still ends far above the heap. */
static struct upmc_stack initial_stack(void)
{
	uintptr_t top = getauxval(AT_EXECFN), size = top / 16;
	struct rlimit limit;

	if (getrlimit(RLIMIT_STACK, &limit) == 0)
		size = MIN(size, limit.rlim_cur);
	return (struct upmc_stack){ .low = top - size, .size = size };
}

struct upmc_stack upmc_own_stack(void)
{
	struct upmc_stack stack = initial_stack();
	pthread_attr_t attributes;
	size_t size;
	void *low;

	/* For this stack, glibc would parse /proc/self/maps and musl would give only the part in use. */
	if (gettid() == getpid() && upmc_is_on_stack(&stack, (uintptr_t)__builtin_frame_address(0)))
		return stack;
	if (pthread_getattr_np(pthread_self(), &attributes))
		return stack;
	if (pthread_attr_getstack(&attributes, &low, &size) == 0)
		stack = (struct upmc_stack){ .low = (uintptr_t)low, .size = size };
	pthread_attr_destroy(&attributes);
	return stack;
}
