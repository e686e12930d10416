// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * How time and memory grow with the calls, the distinct regions and the threads. Each figure is
 * for a fresh process that records the regions, writes its file and reads that back.
 */
#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "machine.h"
#include "results.h"
#include "ruler.h"

#define FILE_NAME "/tmp/scaling.json"
#define STACK_SIZE (128 << 10)
/* Looking a name up takes logarithmic time. */
#define SLACK 1.25

struct trial {
	void (*record)(long n);
	long n;
	double record_ns, file_ns, heap_bytes, peak_kib;
};

static void visit(const char *name)
{
	if (upmc_region_begin(name) || upmc_region_end(name)) {
		fprintf(stderr, "%s\n", upmc_errmsg());
		_exit(1);
	}
}

static void calls(long n)
{
	while (n--)
		visit("call");
}

static void distinct(long n)
{
	char name[32];

	while (n--) {
		snprintf(name, sizeof(name), "region %06ld", n);
		visit(name);
	}
}

static void *work_and_wait(void *barrier)
{
	distinct(10);
	pthread_barrier_wait(barrier);
	return NULL;
}

/* All of them hold their sets at once. */
static void threads(long n)
{
	pthread_t *all = calloc(n, sizeof(*all));
	pthread_barrier_t barrier;
	pthread_attr_t attr;

	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, STACK_SIZE);
	pthread_barrier_init(&barrier, NULL, n);
	for (long i = 0; i < n; i++) {
		if (!all || pthread_create(&all[i], &attr, work_and_wait, &barrier))
			_exit(1);
	}
	for (long i = 0; i < n; i++)
		pthread_join(all[i], NULL);
	free(all);
}

static double heap_bytes(void)
{
	return (double)(mallinfo2().uordblks + mallinfo2().hblkhd);
}

static double peak_kib(void)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return (double)usage.ru_maxrss;
}

static int run_trial(void *arg)
{
	struct trial *trial = arg;
	struct upmc_result *result;
	double heap, peak;
	uint64_t start;

	if (regions_in_memory("instructions"))
		return 1;
	heap = heap_bytes();
	peak = peak_kib();
	start = ruler_now();
	trial->record(trial->n);
	trial->record_ns = (double)(ruler_now() - start);
	trial->heap_bytes = heap_bytes() - heap;

	start = ruler_now();
	if (upmc_result_write(snapshot(), FILE_NAME) || read_result(&result, FILE_NAME))
		return 1;
	trial->file_ns = (double)(ruler_now() - start);
	trial->peak_kib = peak_kib() - peak;
	upmc_result_free(result);
	return unlink(FILE_NAME);
}

static bool compare(const char *what, double small, double large, double limit)
{
	bool met = large <= small * limit;

	printf("  %-34s %12.0f %12.0f %8.2f %8.1f  %s\n", what, small, large, large / small, limit,
	       met ? "met" : "MISSED");
	return met;
}

/* @grows: the results get larger with n, and not only the time to record them. */
static bool scale(const char *what, void (*record)(long n), long small, long large, bool grows)
{
	struct trial *trials = mmap(NULL, 2 * sizeof(*trials), PROT_READ | PROT_WRITE,
				    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	double limit = SLACK * (double)large / (double)small;
	bool met;

	printf("%-36s %12ld %12ld %8s %8s\n", what, small, large, "ratio", "limit");
	fflush(stdout);
	if (trials == MAP_FAILED)
		return false;
	trials[0] = (struct trial){ .record = record, .n = small };
	trials[1] = (struct trial){ .record = record, .n = large };
	if (reap(spawn(run_trial, &trials[0])) || reap(spawn(run_trial, &trials[1])))
		return false;
	met = compare("instructions to record", trials[0].record_ns, trials[1].record_ns, limit);
	met &= compare("bytes held", trials[0].heap_bytes, trials[1].heap_bytes, grows ? limit : 1);
	if (grows) {
		met &= compare("instructions to write and read", trials[0].file_ns,
			       trials[1].file_ns, limit);
		met &= compare("peak KiB, reading included", trials[0].peak_kib, trials[1].peak_kib,
			       limit);
	}
	return met;
}

static bool scale_on(const char *backend)
{
	bool met;

	printf("With UPMC_BACKEND=%s\n", backend);
	setenv("UPMC_BACKEND", backend, 1);
	met = scale("calls of one region", calls, 1000, 10000000, false);
	met &= scale("distinct regions", distinct, 10000, 100000, true);
	met &= scale("threads", threads, 64, 640, true);
	return met;
}

int main(void)
{
	/* Each thread's set has two descriptors on the perf back end. */
	const struct rlimit files = { 2048, 2048 };
	bool met;

	if (setrlimit(RLIMIT_NOFILE, &files))
		return 1;
	met = scale_on("module");
	met &= scale_on("perf");
	return !met;
}
