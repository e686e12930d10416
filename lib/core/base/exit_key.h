/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* A function that a thread runs as it exits. */
#ifndef UPMC_BASE_EXIT_KEY_H
#define UPMC_BASE_EXIT_KEY_H

#include <pthread.h>
#include <stdbool.h>

/*
 * Defines run_at_thread_exit(value) for the file. It has the calling thread run @function on a
 * value that is not NULL, and returns whether that could be arranged. Glibc allocates memory for it
 * only if the process had 32 keys before ours. The key goes when the library does, since a plugin
 * that holds the static library takes @function with it when it is unloaded.
 */
#define DEFINE_EXIT_KEY(function)                                             \
	static pthread_key_t exit_key;                                        \
	static _Atomic bool has_exit_key;                                     \
                                                                              \
	static __attribute__((constructor(101))) void create_exit_key(void)   \
	{                                                                     \
		has_exit_key = !pthread_key_create(&exit_key, function);      \
	}                                                                     \
                                                                              \
	static __attribute__((destructor(101))) void delete_exit_key(void)    \
	{                                                                     \
		if (!has_exit_key)                                            \
			return;                                               \
		has_exit_key = false;                                         \
		pthread_key_delete(exit_key);                                 \
	}                                                                     \
                                                                              \
	static bool run_at_thread_exit(void *value)                           \
	{                                                                     \
		return has_exit_key && !pthread_setspecific(exit_key, value); \
	}

#endif /* UPMC_BASE_EXIT_KEY_H */
