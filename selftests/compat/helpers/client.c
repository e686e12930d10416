// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Makes the PAPI calls that its arguments name, and prints their statuses, one line per thread.
 *
 *	client [pthreads | openmp] STEP...
 *
 * bNAME, rNAME, eNAME and s are begin, read, end and stop. The others print nothing:
 *
 *	wN	spins for N rounds, times the thread's number from 1
 *	zN	sleeps for N microseconds
 *	cDIR	changes the working directory
 *	fN	forks; the child takes the next N steps and exits, and the parent waits for it
 *	t	lets pinned perf events take every counter
 *	g	gives them back
 */
#include <papi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef _OPENMP
#include <omp.h>
#endif

#include "machine.h"
#include "neighbour.h"
#include "workload.h"

#define NR_THREADS 3
#define MAX_STEPS 1024
#define NR_THIEVES 16

static struct step {
	char kind;
	const char *text;
	unsigned long number;
} steps[MAX_STEPS];
static int nr_steps;

static struct worker {
	int nr;
	int statuses[MAX_STEPS];
} workers[NR_THREADS];

static void print(const struct worker *worker)
{
	for (int i = 0; i < worker->nr; i++)
		printf("%s%d", i ? " " : "", worker->statuses[i]);
	putchar('\n');
}

static void take_counters(bool take)
{
	static int thieves[NR_THIEVES];

	for (int i = 0; i < NR_THIEVES; i++) {
		if (take)
			thieves[i] = neighbour_open(NEIGHBOUR_PINNED, -1, 0);
		else
			close(thieves[i]);
	}
}

static void run(struct worker *worker, const struct step *step, const struct step *end);

static void run_in_child(struct worker *worker, const struct step *step, const struct step *end)
{
	pid_t child = fork();

	if (!child) {
		worker->nr = 0;
		run(worker, step, end);
		print(worker);
		exit(0);
	}
	if (reap(child))
		abort();
}

static void run(struct worker *worker, const struct step *step, const struct step *end)
{
	for (; step < end; step++) {
		switch (step->kind) {
		case 'b':
			worker->statuses[worker->nr++] = PAPI_hl_region_begin(step->text);
			break;
		case 'r':
			worker->statuses[worker->nr++] = PAPI_hl_read(step->text);
			break;
		case 'e':
			worker->statuses[worker->nr++] = PAPI_hl_region_end(step->text);
			break;
		case 's':
			worker->statuses[worker->nr++] = PAPI_hl_stop();
			break;
		case 'w':
			spin(step->number * (worker - workers + 1));
			break;
		case 'z':
			usleep(step->number);
			break;
		case 'c':
			if (chdir(step->text))
				abort();
			break;
		case 'f':
			run_in_child(worker, step + 1, step + 1 + step->number);
			step += step->number;
			break;
		case 't':
		case 'g':
			take_counters(step->kind == 't');
			break;
		default:
			abort();
		}
	}
}

static void *run_all(void *worker)
{
	run(worker, steps, steps + nr_steps);
	return NULL;
}

int main(int argc, char **argv)
{
	bool pthreads = argc > 1 && !strcmp(argv[1], "pthreads");
	bool openmp = argc > 1 && !strcmp(argv[1], "openmp");
	pthread_t threads[NR_THREADS];

	for (int i = 1 + (pthreads || openmp); i < argc && nr_steps < MAX_STEPS; i++)
		steps[nr_steps++] =
			(struct step){ argv[i][0], argv[i] + 1, strtoul(argv[i] + 1, NULL, 10) };

	if (pthreads) {
		for (int i = 0; i < NR_THREADS; i++)
			if (pthread_create(&threads[i], NULL, run_all, &workers[i]))
				abort();
		for (int i = 0; i < NR_THREADS; i++)
			pthread_join(threads[i], NULL);
	} else if (openmp) {
#ifdef _OPENMP
#pragma omp parallel num_threads(NR_THREADS)
		run_all(&workers[omp_get_thread_num()]);
#else
		abort();
#endif
	} else {
		run_all(workers);
	}
	for (int i = 0; i < (pthreads || openmp ? NR_THREADS : 1); i++)
		print(&workers[i]);
	return 0;
}
