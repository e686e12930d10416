// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A benchmark, or with an argument of "regions" two regions, of a loop of known length. */
#include <string.h>

#include <upmc/bench.h>
#include <upmc/region.h>

#include "workload.h"

static void benchmarks(struct upmc_bench *bench)
{
	UPMC_BENCH(bench, "loop")
		spin(1000);
}

int main(int argc, char **argv)
{
	if (argc < 2 || strcmp(argv[1], "regions") != 0)
		return upmc_bench_main(argc, argv, NULL, benchmarks);
	upmc_region_begin("loop");
	spin(1000);
	return upmc_region_end("loop") != 0;
}
