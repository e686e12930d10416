// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A test for constant time of a function that takes a page fault for one class alone. */
#include <sys/mman.h>

#include <upmc/bench.h>

static void run(void *unused, size_t secret)
{
	char *page = mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (secret)
		*(volatile char *)page = 1;
	munmap(page, 1);
}

static void benchmarks(struct upmc_bench *bench)
{
	const struct upmc_job job = UPMC_JOB("touch", .run = run);

	upmc_bench_constant_time(bench, &job);
}

int main(int argc, char **argv)
{
	return upmc_bench_main(argc, argv, NULL, benchmarks);
}
