/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Keeps the core busy until its clock has stopped rising. */
#ifndef UPMC_BENCH_STEADY_H
#define UPMC_BENCH_STEADY_H

#include <stdbool.h>
#include <stdint.h>

/* No wait is longer than this, whatever the clock does. */
#define UPMC_STEADY_LIMIT_NS 2000000000ULL

/* One wait. It is judged by probes, each of which takes the same number of cycles. */
struct upmc_steady {
	/* These two are given, and the rest starts at zero. */
	uint64_t hold_ns; /* how long the clock must stay without a rise */
	uint64_t known_ns; /* a probe's time at the end of the previous wait, or 0 */

	uint64_t probe_ns; /* a probe's time at the latest rise */
	uint64_t held_ns; /* how long the probes have run at that speed */
	uint64_t elapsed_ns;
};

/* Takes in the time of one more probe. Returns true when the wait is over. */
bool upmc_steady_judge(struct upmc_steady *steady, uint64_t probe_ns);

/* Gives the hold time that suits the governor of @cpu, or 0 if it has no frequency scaling. */
uint64_t upmc_steady_hold_ns(int cpu);

/* Waits on the calling thread's core. Returns the @known_ns for the next wait. */
uint64_t upmc_steady_wait(uint64_t known_ns);

#endif /* UPMC_BENCH_STEADY_H */
