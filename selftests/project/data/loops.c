// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Functions with loops of known length. With -DBENCH they are benchmarks, and otherwise the program
 * calls them ten times, in a region. PLANTED is the length of one.
 */
#include <stdlib.h>
#include <upmc/bench.h>
#include <upmc/region.h>

static inline __attribute__((always_inline)) void spin(long instructions)
{
	long rounds = instructions / 2;

#ifdef __aarch64__
	__asm__ __volatile__("1: subs %0, %0, #1; b.ne 1b" : "+r"(rounds) : : "cc");
#else
	__asm__ __volatile__("1: dec %0; jnz 1b" : "+r"(rounds) : : "cc");
#endif
}

/* GCC makes a copy of this for its constant argument, under another name. */
static __attribute__((noinline)) void steady(long instructions)
{
	spin(instructions);
}

static __attribute__((noinline)) void planted(void)
{
	spin(PLANTED);
}

#ifdef BENCH
static __attribute__((noinline)) void unmeasured(void *arg, size_t n)
{
	spin(30000);
}

static void benchmarks(struct upmc_bench *bench)
{
	UPMC_BENCH(bench, "both\t<of them>") {
		steady(200000);
		planted();
	}
	UPMC_BENCH(bench, "paused", .setup = unmeasured) {
		upmc_bench_pause(bench);
		unmeasured(NULL, 0);
		upmc_bench_resume(bench);
		steady(200000);
	}
}

int main(int argc, char **argv)
{
	return upmc_bench_main(argc, argv, NULL, benchmarks);
}
#else
int main(int argc, char **argv)
{
	for (int i = 0; i < 10; i++) {
		UPMC_REGION("both");

		steady(200000);
		planted();
	}
	if (argc > 1)
		abort();
	return 0;
}
#endif
