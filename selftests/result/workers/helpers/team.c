// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A team of four in the region "solve". Its leader touches 1000 pages, and each worker 100. */
#include <err.h>
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <upmc/region.h>

#define WORKERS 3
#define LEADER_PAGES 1000
#define WORKER_PAGES 100

/* A sanitizer would add the faults of its shadow pages. */
static __attribute__((noinline, no_sanitize("address"))) void touch(const char *region,
								    size_t pages)
{
	size_t page_size = (size_t)getpagesize(), size = pages * page_size;
	char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		err(EXIT_FAILURE, "mmap");
	madvise(memory, size, MADV_NOHUGEPAGE);
	upmc_region_begin(region);
	for (size_t i = 0; i < size; i += page_size)
		((volatile char *)memory)[i] = 1;
	upmc_region_end(region);
}

/* The first region takes the faults of the code and the stack. */
static void work(size_t pages)
{
	touch("warm", 1);
	touch("work", pages);
}

static void *worker(void *unused)
{
	work(WORKER_PAGES);
	return NULL;
}

static void with_openmp(void)
{
#pragma omp parallel num_threads(1 + WORKERS)
	{
		if (omp_get_thread_num())
			work(WORKER_PAGES);
		else
			work(LEADER_PAGES);
	}
}

static void with_pthreads(void)
{
	pthread_t threads[WORKERS];

	for (int i = 0; i < WORKERS; i++)
		pthread_create(&threads[i], NULL, worker, NULL);
	work(LEADER_PAGES);
	for (int i = 0; i < WORKERS; i++)
		pthread_join(threads[i], NULL);
}

static void with_children(void)
{
	for (int i = 0; i < WORKERS; i++) {
		if (fork() == 0) {
			work(WORKER_PAGES);
			exit(EXIT_SUCCESS);
		}
	}
	work(LEADER_PAGES);
	for (int i = 0; i < WORKERS; i++)
		wait(NULL);
}

static void *lead(void *kind)
{
	upmc_region_begin("solve");
	if (!strcmp(kind, "openmp"))
		with_openmp();
	else if (!strcmp(kind, "pthreads"))
		with_pthreads();
	else
		with_children();
	upmc_region_end("solve");
	return NULL;
}

/* team openmp|pthreads|fork main|thread: the second tells who leads. */
int main(int argc, char **argv)
{
	pthread_t leader;

	if (!strcmp(argv[2], "main")) {
		lead(argv[1]);
		return EXIT_SUCCESS;
	}
	touch("setup", 1);
	pthread_create(&leader, NULL, lead, argv[1]);
	pthread_join(leader, NULL);
	return EXIT_SUCCESS;
}
