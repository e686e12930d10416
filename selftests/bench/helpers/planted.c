// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A benchmark program that PLANTED=slower makes 3% slower, and PLANTED=deleted leaves one short. */
#include <stdlib.h>
#include <string.h>

#include <upmc/bench.h>

#include "workload.h"

static void benchmarks(struct upmc_bench *bench)
{
	const char *planted = getenv("PLANTED") ?: "";
	unsigned long rounds = strcmp(planted, "slower") == 0 ? 103 : 100;

	UPMC_BENCH(bench, "hot")
		spin(rounds);
	if (strcmp(planted, "deleted") == 0)
		return;
	UPMC_BENCH(bench, "steady")
		spin(10);
}

int main(int argc, char **argv)
{
	return upmc_bench_main(argc, argv, NULL, benchmarks);
}
