// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * glibc calls the handlers of atexit() and at_quick_exit() with two arguments, of which the second
 * is the status. Unlike those of on_exit(), they are withdrawn when a plugin is unloaded.
 */
#include <stdbool.h>
#include <stdlib.h>

#include "base/error.h"
#include "region/exit_status.h"

/* These two sanitizers put a handler of their own in between, which drops the status. */
void thread_sanitizer(void) __asm__("__tsan_init") __attribute__((weak, visibility("default")));
void memory_sanitizer(void) __asm__("__msan_init") __attribute__((weak, visibility("default")));

static _Atomic int exit_status;

static bool handlers_get_the_status(void)
{
#ifdef __GLIBC__
	return !thread_sanitizer && !memory_sanitizer;
#else
	return false;
#endif
}

static void note_status(void *unused, int status)
{
	/* The parent sees no more of it than this. */
	exit_status = status & 0xff;
}

int upmc_exit_status_watch(void)
{
	void (*handler)(void) = (void (*)(void))note_status;

	if (!handlers_get_the_status())
		return 0;
	if (atexit(handler) || at_quick_exit(handler))
		return upmc_no_memory();
	return 0;
}

int upmc_exit_status(void)
{
	return exit_status;
}
