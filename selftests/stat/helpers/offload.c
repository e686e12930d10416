// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A benchmark that does its work itself, or with OFFLOAD=1 twice, in threads that it starts. */
#include <pthread.h>
#include <stdlib.h>

#include <upmc/bench.h>

#include "workload.h"

static void *work(void *unused)
{
	spin(20000);
	return NULL;
}

static void benchmarks(struct upmc_bench *bench)
{
	bool offload = getenv("OFFLOAD");
	pthread_t thread;

	UPMC_BENCH(bench, "compress", .batch = 1) {
		for (int i = 0; offload && i < 2; i++)
			if (pthread_create(&thread, NULL, work, NULL) || pthread_join(thread, NULL))
				abort();
		if (!offload)
			work(NULL);
	}
}

int main(int argc, char **argv)
{
	return upmc_bench_main(argc, argv, NULL, benchmarks);
}
