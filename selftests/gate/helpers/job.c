// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * job KIND PAGES [OPTION]...: faults that many pages, in a way that SPOIL may spoil.
 *
 * KIND is "plain", "regions" or "bench", which takes the options. With WORKERS=N, that many forked
 * children each do the work. SPOIL acts after a part of it:
 *   fail    exits with status 1, outside any region
 *   cut     exits with status 0, within a region or a benchmark
 *   kill    flushes the regions, and dies of SIGKILL
 *   thread  leaves the rest to a thread without regions, which does far more
 *   flush   spoils nothing: after all the work it flushes the regions, and calls _exit()
 */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <upmc/bench.h>
#include <upmc/region.h>

#define STEPS 4

static size_t pages;
static bool has_regions;

static bool spoils(const char *way)
{
	return strcmp(getenv("SPOIL") ?: "", way) == 0;
}

static void fault(size_t nr)
{
	size_t page = sysconf(_SC_PAGESIZE), size = (nr + 1) * page;
	char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		abort();
	madvise(memory, size, MADV_NOHUGEPAGE);
	for (size_t i = 0; i < nr; i++)
		((volatile char *)memory)[i * page] = 1;
	munmap(memory, size);
}

static void *fault_many(void *unused)
{
	fault(10 * pages);
	return NULL;
}

static void fault_in_thread(void)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, fault_many, NULL) || pthread_join(thread, NULL))
		abort();
}

static void spoil_between_steps(void)
{
	if (spoils("fail"))
		exit(1);
	if (!spoils("kill"))
		return;
	if (has_regions)
		upmc_region_flush();
	raise(SIGKILL);
}

static void step(bool spoilt)
{
	if (spoilt && spoils("cut"))
		exit(0);
	if (spoilt && spoils("thread"))
		fault_in_thread();
	else
		fault(pages / STEPS);
}

static void work(void)
{
	for (int i = 0; i < STEPS; i++) {
		if (i > 0)
			spoil_between_steps();
		if (has_regions)
			upmc_region_begin("work");
		step(i > 0);
		if (has_regions)
			upmc_region_end("work");
	}
}

static void work_in_children(long nr)
{
	while (nr--) {
		if (fork() == 0) {
			work();
			exit(0);
		}
	}
	while (wait(NULL) > 0)
		continue;
}

static void benchmarks(struct upmc_bench *bench)
{
	UPMC_BENCH(bench, "first", .batch = 1)
		fault(1);
	spoil_between_steps();
	UPMC_BENCH(bench, "work", .batch = 1, .n = strtoul(getenv("SIZE") ?: "1", NULL, 10))
		step(true);
}

int main(int argc, char **argv)
{
	pages = strtoul(argv[2], NULL, 10);
	if (!strcmp(argv[1], "bench"))
		return upmc_bench_main(argc - 2, argv + 2, NULL, benchmarks);
	has_regions = !strcmp(argv[1], "regions");
	if (getenv("WORKERS"))
		work_in_children(strtol(getenv("WORKERS"), NULL, 10));
	else
		work();
	if (spoils("flush")) {
		upmc_region_flush();
		_exit(0);
	}
	return 0;
}
