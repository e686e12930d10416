/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * The runner's part in a profile that tools/vm-run takes with perf record.
 *
 * How often the runner calls a job depends on how long that takes, so samples of a whole run could not
 * be held against those of another. Instead perf is kept off while a benchmark is measured, and then
 * samples some further calls. Within those the thread has a name of its own, the mark, by which perf
 * tells its samples apart.
 *
 * UPMC_BENCH_PROFILE names a folder with perf's FIFOs "control" and "ack", and with the file "marks".
 * That gets five fields for each benchmark, each ending in a null byte: the mark, the number of calls,
 * the token of the run, the program and the benchmark.
 */
#ifndef UPMC_BENCH_PROFILE_H
#define UPMC_BENCH_PROFILE_H

#include <stdint.h>
#include <stdio.h>
#include <sys/prctl.h>

#define UPMC_THREAD_NAME_SIZE 16

struct upmc_profile {
	const char *folder; /* NULL if nobody asks for a profile */
	FILE *control; /* open while perf samples; else NULL */
	char mark[UPMC_THREAD_NAME_SIZE], own_name[UPMC_THREAD_NAME_SIZE];
};

/* Turns perf off, if it is there. */
int upmc_profile_hold(const struct upmc_profile *profile);

/* These turn perf on, and off again. A job that fails in between abandons its profile. */
int upmc_profile_start(struct upmc_profile *profile);
int upmc_profile_finish(struct upmc_profile *profile, const char *benchmark, uint64_t calls);
void upmc_profile_abandon(struct upmc_profile *profile);

/* These two go around the job's own code. */
static inline void upmc_profile_enter(const struct upmc_profile *profile)
{
	if (profile->control)
		prctl(PR_SET_NAME, profile->mark);
}

static inline void upmc_profile_leave(const struct upmc_profile *profile)
{
	if (profile->control)
		prctl(PR_SET_NAME, profile->own_name);
}

#endif /* UPMC_BENCH_PROFILE_H */
