// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* work WHERE: uses 50 ms of CPU time there, while a region is open. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <upmc/region.h>

#include "base/clock.h"

static pthread_barrier_t done;

static void *spin(void *unused)
{
	while (upmc_clock_ns(CLOCK_THREAD_CPUTIME_ID) < 50000000)
		;
	return NULL;
}

/* What comes after the regions have stopped is still the thread's. */
static void *spin_after_a_region(void *stays)
{
	upmc_region_begin("worker");
	upmc_region_end("worker");
	upmc_region_stop();
	spin(NULL);
	pthread_barrier_wait(&done);
	if (stays)
		pause();
	return NULL;
}

static void in_child(void)
{
	if (!fork()) {
		spin(NULL);
		exit(0);
	}
	wait(NULL);
}

int main(int argc, char **argv)
{
	pthread_t thread;

	pthread_barrier_init(&done, NULL, 2);
	upmc_region_begin("main");
	if (!strcmp(argv[1], "plain_thread")) {
		pthread_create(&thread, NULL, spin, NULL);
		pthread_join(thread, NULL);
	} else if (!strcmp(argv[1], "ended_thread")) {
		pthread_create(&thread, NULL, spin_after_a_region, NULL);
		pthread_barrier_wait(&done);
		pthread_join(thread, NULL);
	} else if (!strcmp(argv[1], "live_thread")) {
		pthread_create(&thread, NULL, spin_after_a_region, &done);
		pthread_barrier_wait(&done);
	} else if (!strcmp(argv[1], "child")) {
		in_child();
	} else if (!strcmp(argv[1], "before_fork")) {
		in_child();
		spin(NULL);
		if (!fork())
			return upmc_region_begin("child") != 0;
		wait(NULL);
	}
	return upmc_region_end("main") != 0;
}
