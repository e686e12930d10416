/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Measures guest instructions, user and kernel. With exact counting an instruction takes one
 * nanosecond, so the timestamp counter is the ruler. A PMU counter would not do: perf stops the PMU
 * in its own critical sections.
 */
#ifndef UPMC_BENCH_RULER_H
#define UPMC_BENCH_RULER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#define RULER_BATCHES 9
#ifdef __riscv
#define READ_REPEATS 1000 /* a tick is a hundred instructions */
#else
#define READ_REPEATS 200
#endif

/* For a function that holds a measurement, which must not compete with its caller for registers. */
#define APART __attribute__((noinline))

static inline uint64_t ruler_now(void)
{
#if defined(__aarch64__)
	uint64_t ticks, hz;

	asm volatile("mrs %0, cntvct_el0\nmrs %1, cntfrq_el0" : "=r"(ticks), "=r"(hz) : : "memory");
	return ticks * (1000000000 / hz);
#elif defined(__riscv)
	uint64_t ticks;

	asm volatile("rdtime %0" : "=r"(ticks) : : "memory");
	return ticks * 100; /* the guest's timer has 10 MHz */
#else
	uint32_t low, high;

	asm volatile("rdtsc" : "=a"(low), "=d"(high) : : "memory");
	return (uint64_t)high << 32 | low;
#endif
}

static inline int ruler_compare(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

/* The median over batches of what @meter advances by in one of @repeats runs of the body. */
#define RULER_MEDIAN(meter, repeats, ...)                                                   \
	({                                                                                  \
		double batches_[RULER_BATCHES];                                             \
		for (int batch_ = 0; batch_ < RULER_BATCHES; batch_++) {                    \
			uint64_t begin_ = meter();                                          \
			_Pragma("GCC unroll 1") for (int left_ = (repeats); left_; left_--) \
			{                                                                   \
				__VA_ARGS__;                                                \
				asm volatile("" ::: "memory");                              \
			}                                                                   \
			batches_[batch_] = (double)(meter() - begin_) / (repeats);          \
		}                                                                           \
		qsort(batches_, RULER_BATCHES, sizeof(double), ruler_compare);              \
		batches_[RULER_BATCHES / 2];                                                \
	})

/* The instructions in one run of the body, less those of the loop around it. */
#define COST(repeats, ...) \
	(RULER_MEDIAN(ruler_now, repeats, __VA_ARGS__) - RULER_MEDIAN(ruler_now, repeats, (void)0))

/* A read takes a whole number of instructions, and the rest is the ruler's. */
static inline double whole(double cost)
{
	return (double)(long)(cost + 0.5);
}

/* In the guests a cycle is an instruction, so every event serves as a ruler. */
static inline double largest_rise(const uint64_t *before, const uint64_t *after, unsigned int nr)
{
	uint64_t largest = 0;

	for (unsigned int i = 0; i < nr; i++)
		largest = MAX(largest, after[i] - before[i]);
	return (double)largest;
}

/* Prints a cost beside its peer's, and returns whether their ratio meets the target. */
static inline bool report_ratio(const char *what, double cost, double peer, double target)
{
	bool met = cost / peer <= target;

	printf("%-36s %9.0f %9.0f %7.3f %7.2f  %s\n", what, cost, peer, cost / peer, target,
	       met ? "met" : "MISSED");
	return met;
}

/* The same for a cost that has no target. */
static inline void report_beside(const char *what, double cost, double peer)
{
	printf("%-36s %9.0f %9.0f %7.3f\n", what, cost, peer, cost / peer);
}

static inline void report_alone(const char *what, double cost)
{
	printf("%-36s %9.0f\n", what, cost);
}

/* As report_ratio(), for a target that is a number of instructions. */
static inline bool report_limit(const char *what, double cost, int most)
{
	bool met = cost < most + 0.5;

	printf("%-36s %9.0f %25d  %s\n", what, cost, most, met ? "met" : "MISSED");
	return met;
}

static inline void report_ratio_heading(void)
{
	printf("%-36s %9s %9s %7s %7s\n", "guest instructions", "upmc", "peer", "ratio", "target");
}

#endif /* UPMC_BENCH_RULER_H */
