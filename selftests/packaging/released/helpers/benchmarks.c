// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A benchmark program that every release can build. With SLOWER set, its longest job grows by 5%. */
#include <stdlib.h>

#include <upmc/bench.h>

#define NOPS(n) __asm__ __volatile__(".rept " #n "\nnop\n.endr")

static void twenty(void *arg, size_t n)
{
	NOPS(20);
}

static void hundred(void *arg, size_t n)
{
	NOPS(100);
}

static void hundred_and_five(void *arg, size_t n)
{
	NOPS(105);
}

static void benchmarks(struct upmc_bench *bench)
{
	const struct upmc_job jobs[] = {
		UPMC_JOB("short", .run = twenty),
		UPMC_JOB("set-up", .run = twenty, .setup = twenty),
		UPMC_JOB("batch", .run = twenty, .batch = 16),
		UPMC_JOB("long", .run = getenv("SLOWER") ? hundred_and_five : hundred),
	};

	for (size_t i = 0; i < sizeof(jobs) / sizeof(*jobs); i++)
		upmc_bench_run(bench, &jobs[i]);
	UPMC_BENCH(bench, "block")
		NOPS(10);
	UPMC_BENCH(bench, "block with a set-up", .setup = twenty)
		NOPS(10);
}

int main(int argc, char **argv)
{
	return upmc_bench_main(argc, argv, NULL, benchmarks);
}
