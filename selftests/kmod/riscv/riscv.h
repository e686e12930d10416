/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* For the RISC-V suites, which also run on cores that count both modes only together. */
#ifndef UPMC_TEST_RISCV_H
#define UPMC_TEST_RISCV_H

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <upmc/module.h>

#include "machine.h"
#include "neighbour.h"
#include "watch.h"
#include "workload.h"

#define CYCLE 0
#define INSTRET 2

#define ROUNDS 400
#define LOOP (ROUNDS * SPIN_LENGTH)
#define TRIES 9

static const struct upmc_opts on_module = { sizeof(on_module), .backend = UPMC_BACKEND_MODULE };
static const struct upmc_opts on_perf = { sizeof(on_perf), .backend = UPMC_BACKEND_PERF };

/* A board runs the tests of the boots "exact" and "smp", and is none of the guests. */
static inline bool boot_is(const char *name)
{
	return !on_board() && !strcmp(getenv("UPMC_TEST_BOOT") ?: "", name);
}

static inline bool counts_user_mode(const char *event, const struct upmc_opts *opts)
{
	struct upmc_set *set;
	int err = upmc_open(&set, event, opts);

	upmc_close(set);
	return !err;
}

/* Each of these gives a total, or 0 if it cannot. */
typedef uint64_t meter(void *source);

static inline uint64_t set_total(void *set)
{
	uint64_t total = 0;

	return upmc_read(set, &total, 1) ? 0 : total;
}

static inline uint64_t perf_total(void *fd)
{
	struct neighbour_count count;

	if (neighbour_read(*(int *)fd, &count) || count.running_ns != count.enabled_ns)
		return 0;
	return count.value;
}

static inline uint64_t bare_cycles(void *unused)
{
	uint64_t count = 0;

#ifdef __riscv
	asm volatile("rdcycle %0" : "=r"(count));
#endif
	return count;
}

static inline uint64_t bare_instructions(void *unused)
{
	uint64_t count = 0;

#ifdef __riscv
	asm volatile("rdinstret %0" : "=r"(count));
#endif
	return count;
}

/* An interrupt adds to a count of both modes, so this is the least of several tries. */
static __attribute__((noinline, unused)) uint64_t least_count(meter *read, void *source,
							      unsigned long rounds)
{
	uint64_t least = UINT64_MAX;

	for (int i = 0; i < TRIES; i++) {
		uint64_t before = read(source), count;

		spin(rounds);
		count = read(source) - before;
		if (count < least)
			least = count;
	}
	return least;
}

/* What a meter of instructions counts for LOOP of them. */
static inline uint64_t count_loop(meter *read, void *source)
{
	uint64_t constant = least_count(read, source, 1);

	return least_count(read, source, ROUNDS + 1) - constant;
}

/* Opens a perf event for the instructions of both modes, which every core can count. */
static inline int open_both_modes(pid_t pid, int cpu)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.config = PERF_COUNT_HW_INSTRUCTIONS,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
	};

	return open_perf_event(&attr, pid, cpu, -1);
}

/* A pinned event keeps its counter when others come. */
static inline int open_pinned(pid_t pid, int cpu, bool user_only)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.config = PERF_COUNT_HW_INSTRUCTIONS,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.pinned = 1,
		.exclude_kernel = user_only,
	};

	return open_perf_event(&attr, pid, cpu, -1);
}

/* For spawn(): reads both counters as an ordinary user, on the CPU that @cpu points to. */
static inline int read_bare(void *cpu)
{
	if (pin_thread(0, *(int *)cpu) || drop_privileges())
		return 2;
	if (!count_matches(count_loop(bare_instructions, NULL), LOOP))
		return 1;
	return count_loop(bare_cycles, NULL) < LOOP / MOST_INSTRUCTIONS_PER_CYCLE;
}

/* Gives 0 if a new process counts rightly with RDCYCLE and RDINSTRET, or else -SIGILL or 1. */
static inline int try_bare(int cpu)
{
	return reap(spawn(read_bare, &cpu));
}

#endif /* UPMC_TEST_RISCV_H */
