// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* family ROUNDS: spins that long in each of two threads, a child and a grandchild's program. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "workload.h"

static void *work(void *rounds)
{
	spin(strtoul(rounds, NULL, 10));
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t thread;

	if (argc > 2)
		return work(argv[1]) != NULL;
	if (!fork()) {
		if (!fork())
			execl(argv[0], argv[0], argv[1], "alone", NULL);
		work(argv[1]);
		return wait(NULL) < 0;
	}
	pthread_create(&thread, NULL, work, argv[1]);
	work(argv[1]);
	return pthread_join(thread, NULL) || wait(NULL) < 0;
}
