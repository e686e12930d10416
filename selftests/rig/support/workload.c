// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#include "arch/arch.h"
#include "workload.h"

#define PADDING ".rept 248\nnop\n.endr\n"

__attribute__((noinline)) void spin(unsigned long rounds)
{
	asm volatile("1:\n" PADDING UPMC_ARCH_COUNT_DOWN : "+r"(rounds) : : "cc");
}

static uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

uint64_t spin_for(uint64_t ns)
{
	const unsigned long rounds = 400; /* enough to dwarf a look at the clock */
	uint64_t instructions = 0;

	if (!on_board()) {
		spin(ns / SPIN_LENGTH);
		return ns;
	}
	for (uint64_t end = now_ns() + ns; now_ns() < end; instructions += rounds * SPIN_LENGTH)
		spin(rounds);
	return instructions;
}

unsigned long rounds_lasting(uint64_t ns)
{
	if (on_board())
		return spin_for(ns) / SPIN_LENGTH;
	return ns / SPIN_LENGTH;
}

/* The register has a bit for each counter, and moves those that count this event. */
static __attribute__((noinline)) void oracle_work(unsigned long rounds)
{
#if defined(__aarch64__)
	while (rounds--)
		asm volatile("msr pmswinc_el0, %0" : : "r"(0x7fffffffUL));
#elif defined(__arm__)
	while (rounds--)
		asm volatile("mcr p15, 0, %0, c9, c12, 4" : : "r"(0x7fffffffUL));
#else
	spin(rounds);
#endif
}

static __attribute__((noinline)) int bracket(struct upmc_set *set, void (*work)(unsigned long),
					     unsigned long rounds, uint64_t *counts, unsigned int n)
{
	uint64_t before[UPMC_MAX_EVENTS];
	unsigned int i;
	int err;

	err = upmc_read(set, before, n);
	if (err)
		return err;
	work(rounds);
	err = upmc_read(set, counts, n);
	for (i = 0; !err && i < n; i++)
		counts[i] -= before[i];
	return err;
}

static int measure(struct upmc_set *set, void (*work)(unsigned long), unsigned long rounds,
		   uint64_t *counts, unsigned int n)
{
	uint64_t constant[UPMC_MAX_EVENTS];
	unsigned int i;
	int err;

	/* The first pass binds any symbols that the reads need. */
	err = bracket(set, work, 1, constant, n);
	err = err ?: bracket(set, work, 1, constant, n);
	err = err ?: bracket(set, work, rounds + 1, counts, n);
	for (i = 0; !err && i < n; i++)
		counts[i] -= constant[i];
	return err;
}

int measure_spin(struct upmc_set *set, unsigned long rounds, uint64_t *counts, unsigned int n)
{
	return measure(set, spin, rounds, counts, n);
}

long thread_switches(void)
{
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_nvcsw + usage.ru_nivcsw;
}

static _Thread_local long switches_in_spins;

static void spin_counting_switches(unsigned long rounds)
{
	long before = thread_switches();

	spin(rounds);
	switches_in_spins += thread_switches() - before;
}

int measure_preempted_spin(struct upmc_set *set, unsigned long rounds, uint64_t *counts,
			   unsigned int n)
{
	long elsewhere;
	int err;

	if (strcmp(upmc_backend(set), "perf") != 0)
		return measure_spin(set, rounds, counts, n);
	do {
		elsewhere = thread_switches() - switches_in_spins;
		err = measure(set, spin_counting_switches, rounds, counts, n);
	} while (!err && thread_switches() - switches_in_spins != elsewhere);
	return err;
}

int measure_oracle(struct upmc_set *set, unsigned long rounds, uint64_t *counts, unsigned int n)
{
	return measure(set, oracle_work, rounds, counts, n);
}

bool count_matches(uint64_t counted, uint64_t expected)
{
	/* A difference falls short if the count that was taken off had the surplus. */
	uint64_t shortfall = GUEST_OR_BOARD(0, expected / 10000 + 16);

	if (counted < expected)
		return expected - counted <= shortfall;
	return counted - expected <= overcount(expected);
}

uint64_t bare_read(void)
{
#if defined(__aarch64__)
	uint64_t value;

	asm volatile("mrs %0, pmccntr_el0" : "=r"(value));
#elif defined(__arm__)
	uint32_t value;

	asm volatile("mrc p15, 0, %0, c9, c13, 0" : "=r"(value));
#elif defined(__x86_64__)
	uint64_t value = __builtin_ia32_rdpmc(__builtin_cpu_is("intel") ? (1 << 30) + 1 : 0);
#else
	uint64_t value;

	upmc_arch_read(upmc_arch_reader(0), &value);
#endif
	return value;
}
