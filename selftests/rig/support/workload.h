/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Work whose counts are known beforehand. */
#ifndef UPMC_TEST_WORKLOAD_H
#define UPMC_TEST_WORKLOAD_H

#include <stdbool.h>
#include <stdint.h>

#include <upmc.h>

#include "board.h"

/* spin() takes this many instructions per round, and a constant few besides. */
#define SPIN_LENGTH 250ULL

void spin(unsigned long rounds);

/* Spins for @ns nanoseconds, and returns the instructions that this took. */
uint64_t spin_for(uint64_t ns);

/* How many rounds take about @ns nanoseconds. On a board, finding out takes as long. */
unsigned long rounds_lasting(uint64_t ns);

/*
 * Gives what the first @n events counted in @rounds rounds, with the constant part taken off:
 * instructions come to rounds * SPIN_LENGTH. Returns the error of a read that failed.
 */
int measure_spin(struct upmc_set *set, unsigned long rounds, uint64_t *counts, unsigned int n);

/* How often the calling thread has been switched out. */
long thread_switches(void);

/*
 * As measure_spin(), for a thread that shares its CPU. A switch inside a read of perf's page makes
 * that read start again, and those instructions rightly count. So a perf set is measured again
 * until every switch has fallen inside the loop.
 */
int measure_preempted_spin(struct upmc_set *set, unsigned long rounds, uint64_t *counts,
			   unsigned int n);

/*
 * An event that is exact on every guest and any number of CPUs: the software increment on Arm,
 * which only a module set may use, and instructions on x86.
 */
#if defined(__aarch64__) || defined(__arm__)
#define ORACLE_EVENT "r00"
#define ORACLE_STEP 1ULL
#else
#define ORACLE_EVENT "instructions"
#define ORACLE_STEP SPIN_LENGTH
#endif

/* As measure_spin(), for a set of ORACLE_EVENTs, which come to rounds * ORACLE_STEP. */
int measure_oracle(struct upmc_set *set, unsigned long rounds, uint64_t *counts, unsigned int n);

/* Equality in the guests. Silicon counts a few instructions too many at each interrupt. */
bool count_matches(uint64_t counted, uint64_t expected);

#define EXPECT_COUNT(counted, expected)                                          \
	do {                                                                     \
		unsigned long long counted_ = (counted), expected_ = (expected); \
		EXPECT_TRUE(count_matches(counted_, expected_))                  \
		TH_LOG("%s is %llu, not %llu", #counted, counted_, expected_);   \
	} while (0)

/* For the calls of libupmc: shows the message if one fails. */
#define ASSERT_OK(call) ASSERT_EQ(0, (call)) TH_LOG("%s", upmc_errmsg())

/* Expects a call to fail with -@err and a message that has @part in it. */
#define EXPECT_ERROR(call, err, part)                                                 \
	do {                                                                          \
		EXPECT_EQ(-(err), (call)) TH_LOG("%s", upmc_errmsg());                \
		EXPECT_TRUE(strstr(upmc_errmsg(), part)) TH_LOG("%s", upmc_errmsg()); \
	} while (0)

/* Reads the counter of open cycles with no set, or else counter 0. It faults without access. */
uint64_t bare_read(void);

#endif /* UPMC_TEST_WORKLOAD_H */
