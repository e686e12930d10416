// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Tests two comparisons of a tag for constant time. The first leaks, so the exit status is 1. */
#include <stdlib.h>

#include <upmc/bench.h>

#define TAG_SIZE 32

static const unsigned char secret[TAG_SIZE] = "the tag that must be guessed...";
static unsigned char guess[TAG_SIZE];

/* Class 0 is the right tag, and class 1 a random one. */
static void make_guess(void *arg, size_t input_class)
{
	for (size_t i = 0; i < TAG_SIZE; i++)
		guess[i] = input_class == 0 ? secret[i] : (unsigned char)random();
}

static void early_exit(void *arg, size_t input_class)
{
	size_t i = 0;

	while (i < TAG_SIZE && guess[i] == secret[i])
		i++;
	upmc_keep(i == TAG_SIZE);
}

static void every_byte(void *arg, size_t input_class)
{
	unsigned int difference = 0;

	for (size_t i = 0; i < TAG_SIZE; i++)
		difference |= guess[i] ^ secret[i];
	upmc_keep(difference);
}

static void benchmarks(struct upmc_bench *bench)
{
	struct upmc_job jobs[] = {
		UPMC_JOB("early-exit", .run = early_exit, .setup = make_guess),
		UPMC_JOB("every-byte", .run = every_byte, .setup = make_guess),
	};

	upmc_bench_constant_time(bench, &jobs[0]);
	upmc_bench_constant_time(bench, &jobs[1]);
}

int main(int argc, char **argv)
{
	return upmc_bench_main(argc, argv, NULL, benchmarks);
}
