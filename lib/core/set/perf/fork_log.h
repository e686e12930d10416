/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Perf's log of the threads and children that one thread starts. */
#ifndef UPMC_SET_PERF_FORK_LOG_H
#define UPMC_SET_PERF_FORK_LOG_H

#include <sys/types.h>

struct fork_log;

/* Gives NULL if @tid has ended, or if the limit of locked memory leaves no room for a log. */
struct fork_log *upmc_fork_log_open(pid_t tid);

/* Gives the ID of the next new task, or 0. A log that is full leaves tasks out until it is read. */
pid_t upmc_fork_log_next(struct fork_log *log);

void upmc_fork_log_close(struct fork_log *log);

#endif /* UPMC_SET_PERF_FORK_LOG_H */
