// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What other threads' sets cost: the time of a switch among 1,000 of them, and kernel memory. */
#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include <upmc.h>

#include "side.h"
#include "switch.h"

#define CROWD 1000
#define EVENTS "cycles,instructions"
#define FILES_PER_SET 3 /* on the perf back end */
#define STACK_SIZE (128 << 10)
#define MAX_BYTES_PER_SET 16384
/* Allows for a timer interrupt more or less in a batch. */
#define SAME_COST 1.02

static sem_t asked, answered;
static struct upmc_set *sets[CROWD];

static uint32_t backend;

struct costs {
	double alone, in_crowd; /* a switch out and in */
	double bytes; /* of a thread's first set */
};

static void *hold_set(void *set)
{
	/* The C library's heap for this thread is no part of the set. */
	free(*(void *volatile *)set = malloc(1));
	sem_post(&answered);
	sem_wait(&asked);
	*(struct upmc_set **)set = open_set(EVENTS, backend);
	sem_post(&answered);
	pause();
	return NULL;
}

static pthread_t start_thread(void *(*fn)(void *), void *arg)
{
	pthread_attr_t attr;
	pthread_t thread;

	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, STACK_SIZE);
	if (pthread_create(&thread, &attr, fn, arg))
		errx(1, "cannot start a thread");
	return thread;
}

/* All that the machine has given out, less the programs' own memory. */
static long kernel_bytes(void)
{
	FILE *file = fopen("/proc/meminfo", "r");
	char line[128];
	long kib = 0;

	while (file && fgets(line, sizeof(line), file))
		if (!strncmp(line, "MemFree:", 8) || !strncmp(line, "AnonPages:", 10))
			kib -= strtol(strchr(line, ':') + 1, NULL, 10);
	if (!file || fclose(file))
		err(1, "/proc/meminfo");
	return kib * 1024;
}

static int measure(void *arg)
{
	struct sched_param param = { .sched_priority = 1 };
	struct rlimit files = { (FILES_PER_SET + 1) * CROWD, (FILES_PER_SET + 1) * CROWD };
	struct costs *costs = arg;
	long bytes;
	int i;

	if (setrlimit(RLIMIT_NOFILE, &files) || sched_setscheduler(0, SCHED_FIFO, &param))
		err(1, "this needs root");
	sem_init(&asked, 0, 0);
	sem_init(&answered, 0, 0);
	open_set(EVENTS, backend);
	for (i = 0; i < CROWD; i++) {
		start_thread(hold_set, &sets[i]);
		sem_wait(&answered);
	}

	costs->alone = per_switch(ruler_now);
	bytes = kernel_bytes();
	for (i = 0; i < CROWD; i++) {
		sem_post(&asked);
		sem_wait(&answered);
	}
	costs->bytes = (double)(kernel_bytes() - bytes) / CROWD;
	costs->in_crowd = per_switch(ruler_now);
	return 0;
}

int main(void)
{
	struct costs *module = share(sizeof(*module)), *perf = share(sizeof(*perf));
	bool met;

	backend = UPMC_BACKEND_MODULE;
	if (reap(spawn(measure, module)))
		return 1;
	backend = UPMC_BACKEND_PERF;
	if (unload_when_idle() || reap(spawn(measure, perf)) || try_load_module())
		return 1;

	printf("A switch out and in with %d other threads holding sets; the peer is with none\n",
	       CROWD);
	report_ratio_heading();
	met = report_ratio("switch in a crowd", module->in_crowd, module->alone, SAME_COST);
	report_beside(ON_PERF, perf->in_crowd, perf->alone);
	met &= report_limit("kernel bytes of a thread's first set", module->bytes,
			    MAX_BYTES_PER_SET);
	report_alone(ON_PERF, perf->bytes);
	return !met;
}
