/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* A census of the process's threads, which may start and end while it is taken. */
#ifndef UPMC_SET_PERF_THREADS_H
#define UPMC_SET_PERF_THREADS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

struct census_thread {
	pid_t tid;
	uint64_t cpu_ns; /* when upmc_census_confirm() began */
	bool is_watched; /* whether we have tried to open @forks */
	struct fork_log *forks;
};

struct census {
	struct census_thread *threads;
	size_t nr;
};

/* Lists the threads, those that have ended included. Free @census after an error too. */
int upmc_census_take(struct census *census);
void upmc_census_free(struct census *census);

/*
 * Returns 0 if the process has no live thread but those of @census, or that they began to create
 * during or after this call. Otherwise it returns -ESRCH, with no message, or another error.
 */
int upmc_census_confirm(struct census *census);

/* Returns 1 if the thread will run no more of the program, 0 if it may, or an error. */
int upmc_thread_has_ended(pid_t tid);

#endif /* UPMC_SET_PERF_THREADS_H */
