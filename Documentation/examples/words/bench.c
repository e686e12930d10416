// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <upmc/bench.h>

#include "words.h"

static char text[4096];

static void benchmarks(struct upmc_bench *bench)
{
	static const char line[] = "the quick brown fox jumps over the lazy dog\n";

	for (size_t i = 0; i < sizeof(text); i++)
		text[i] = line[i % (sizeof(line) - 1)];

	UPMC_BENCH(bench, "count_lines")
		upmc_keep(count_lines(text, sizeof(text)));
	UPMC_BENCH(bench, "summarise")
		upmc_keep(summarise(text, sizeof(text)).hash);
}

int main(int argc, char **argv)
{
	return upmc_bench_main(argc, argv, NULL, benchmarks);
}
