// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <upmc/bench.h>

static void benchmarks(struct upmc_bench *bench)
{
	UPMC_BENCH(bench, "three-nops") {
		__asm__ __volatile__("nop; nop; nop");
	}
}

int main(int argc, char **argv)
{
	return upmc_bench_main(argc, argv, NULL, benchmarks);
}
