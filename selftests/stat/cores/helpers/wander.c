// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * wander STEP...: a digit pins the thread to that CPU, "free" lets it run anywhere, "work" spins
 * for 30 ms, and "thread" leaves the later steps to a new thread. Any other word is a region.
 */
#include <ctype.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>

#include "machine.h"
#include "workload.h"

static void *walk(void *arg)
{
	for (char **step = arg; *step; step++) {
		pthread_t thread;
		cpu_set_t all;

		if (isdigit(**step)) {
			pin_thread(0, **step - '0');
		} else if (!strcmp(*step, "free")) {
			memset(&all, 0xff, sizeof(all));
			sched_setaffinity(0, sizeof(all), &all);
		} else if (!strcmp(*step, "work")) {
			spin_for(30000000);
		} else if (!strcmp(*step, "thread")) {
			pthread_create(&thread, NULL, walk, step + 1);
			pthread_join(thread, NULL);
			break;
		} else {
			upmc_region_begin(*step);
			upmc_region_end(*step);
		}
	}
	return NULL;
}

int main(int argc, char **argv)
{
	walk(argv + 1);
	return 0;
}
