// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Benchmarks a function that consumes its input, so each sample gets a set-up. */
#include <stdlib.h>

#include <upmc/bench.h>

static unsigned int numbers[256];

static void scramble(void *arg, size_t n)
{
	unsigned int *values = arg;

	for (size_t i = 0; i < n; i++)
		values[i] = (unsigned int)i * 2654435761U;
}

static int compare(const void *a, const void *b)
{
	unsigned int x = *(const unsigned int *)a, y = *(const unsigned int *)b;

	return (x > y) - (x < y);
}

static void sort(void *arg, size_t n)
{
	qsort(arg, n, sizeof(unsigned int), compare);
}

static void benchmarks(struct upmc_bench *bench)
{
	struct upmc_job job = UPMC_JOB("qsort", .run = sort, .setup = scramble, .arg = numbers,
				       .n = 16, .n_max = 256, .n_factor = 4, .unit = "element");

	upmc_bench_run(bench, &job);
}

int main(int argc, char **argv)
{
	return upmc_bench_main(argc, argv, NULL, benchmarks);
}
